"""The spaCy components. They check their input, ask the core and write the answer."""

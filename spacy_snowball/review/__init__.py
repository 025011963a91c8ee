"""Ask the user the questions that would change a table most."""

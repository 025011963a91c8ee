"""What the package knows of each language. The words are in `data/`, apart from the logic."""

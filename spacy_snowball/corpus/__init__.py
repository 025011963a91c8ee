"""Read the user's files: corpora, and tables of seeds or gold."""

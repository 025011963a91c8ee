"""Find the sentences of a text, the names in them, and what each name stands for."""

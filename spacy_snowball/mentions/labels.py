"""The entity labels that our own rules give or read. They are those of spaCy's English pipelines."""

ORGANIZATION, PERSON, PLACE, ADJECTIVE = "ORG", "PERSON", "GPE", "NORP"
# Capitalised, but not known to name anything.
UNKNOWN = ""
NOUN_PHRASE = "NP"
# These are not names, and stay words in a context unless they are an argument.
QUANTITIES = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})

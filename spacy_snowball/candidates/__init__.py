"""Turn mentions into one table of arrays: every way that a sentence could state the relation."""

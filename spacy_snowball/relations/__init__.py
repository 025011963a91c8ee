"""From mentions and seeds to a model of a relation, and from a model to rows."""

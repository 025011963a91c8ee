"""Run pure functions over shards of a corpus, on any number of cores or machines, and never twice."""

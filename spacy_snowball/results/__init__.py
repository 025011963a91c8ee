"""What a run hands to people: the table, its evidence, the report and the measures."""

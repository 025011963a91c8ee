"""The files of an output folder: the table, its evidence, the report and the user's answers."""

"""The loop that grows seeds into a table, and the ways to combine its learners."""

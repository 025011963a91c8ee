"""Gather a corpus by searching local files or the web (Patwardhan and Riloff 2006)."""

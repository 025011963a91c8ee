"""Whole jobs, from files to files. The command line and the Python API both call these."""

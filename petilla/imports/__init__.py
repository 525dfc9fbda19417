"""Imports: read a file, check it against the study, and write what is new."""

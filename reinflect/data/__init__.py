"""Rows, tags and tables; their readers, writers and checks."""

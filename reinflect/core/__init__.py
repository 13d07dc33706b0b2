"""Rows, tags and tables, and what every other package needs: errors, files and the model container."""

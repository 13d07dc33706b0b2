"""Builds and measures the ready models. The rules here only label training data; none of them ships."""

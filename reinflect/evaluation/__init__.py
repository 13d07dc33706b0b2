"""Metrics, each edition's scoring rules, and significance tests."""

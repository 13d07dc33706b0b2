"""Alignment and analogy: what inflects without a network."""

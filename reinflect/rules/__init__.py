"""Alignment, affix rules and analogy: everything that inflects without a network."""

"""Attested tables, stored compactly and looked up in both directions, without JAX or NumPy."""

"""The recipe, and the one loop that trains every network."""

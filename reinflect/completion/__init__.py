"""Filling the blanks of sheets, estimating how many guesses are right, and choosing what to ask."""

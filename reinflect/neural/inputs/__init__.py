"""From rows to the arrays that a network reads."""

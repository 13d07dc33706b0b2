"""From trained networks to ranked answers."""

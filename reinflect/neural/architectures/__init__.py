"""The networks, and the protocol that they follow."""

"""The shared tasks' baseline, and the systems of the two papers."""

"""The network, its training and decoding, and its model files."""

"""The edit transducer and the hyphenator: network, loss, decoding, training and model files."""

"""The interface that programs call: a trained or ready model that inflects, analyses and hyphenates."""

"""Which network a member is, and how large. It needs no JAX, so a model opens without it."""

from typing import NamedTuple

BUILT_IN = {
    "transducer": "reinflect.neural.architectures.transducer:Transducer",
    "transformer": "reinflect.neural.architectures.transformer:Transformer",
    "hyphenation": "reinflect.neural.architectures.hyphenation:HyphenationNetwork",
    "suffix-lstm": "reinflect.baselines.lstm:EndingNetworks",
    "window": "reinflect.baselines.window:WindowNetwork",
}


class Config(NamedTuple):
    """All that a network is built from. Sizes are rounded up, so that languages share compiled programs."""

    architecture: str  # a key of `BUILT_IN`, or the name of a user's class
    letters: int  # letter numbers that it reads
    hidden: int
    embedding: int
    outputs: int = 0  # letter numbers that it writes
    features: int = 0  # the width of a bag of features
    evidence: int = 0  # known forms that it reads for each item
    layers: int = 0
    heads: int = 0
    smoothing: float = 0.0  # of the labels
    bundle: int = 0  # the most features of one row
    growth: int = 0  # the most letters by which a form outgrows its lemma

import itertools
import random

import pytest

from reinflect.core.rows import Row
from reinflect.neural.system import NeuralSystem
from reinflect.system import Dataset, Options

SMALL = {"hidden": "32", "embedding": "16", "steps": "250", "rate": "0.015", "dropout": "0.05", "evidence": "0"}


def toy_table(stem):
    """A made-up language with a suffix, a prefix and an accent."""
    return [
        Row(f"{stem}ar", f"{stem}o", "V;PRS;1"),
        Row(f"{stem}ar", f"{stem}és", "V;PRS;2"),
        Row(f"{stem}ar", f"no {stem}e", "V;NEG;2"),
    ]


class Toy:
    def __init__(self):
        stems = ["".join(letters) for letters in itertools.product("bdklmnpt", "aiou", "bdklmnpt")]
        random.Random(0).shuffle(stems)
        self.train, self.dev, self.test = (
            [row for stem in part for row in toy_table(stem)] for part in (stems[:80], stems[80:95], stems[95:110])
        )
        self.dev += toy_table("ħux")  # letters that only dev has
        self.data = Dataset(train=self.train, dev=self.dev)

    def options(self, settings=(), **others):
        return Options(settings=SMALL | dict(settings), **others)


@pytest.fixture(scope="session")
def toy():
    return Toy()


@pytest.fixture(scope="session")
def model(toy):
    return NeuralSystem.fit(toy.data, toy.options())

"""Timings of Python calls. Each is made once untimed, to load and compile, and then timed on other words."""

import gc
import json
import math
import random
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

import reinflect

WARM_UP = 5_000
MEMBERS_OF_A_RUN = 64
COMMONEST, UNKNOWN = 100_000, 2_000  # words


def _seconds(work: Callable[[Any], object], argument: object) -> float:
    start = time.perf_counter()
    work(argument)
    return time.perf_counter() - start


def _median(work: Callable[[Any], object], arguments: Sequence[object]) -> float:
    return statistics.median(_seconds(work, argument) for argument in arguments)


def _spread(items: Sequence[Any]) -> Sequence[Any]:
    """Items from all over an input, whose later words are longer."""
    return items[:: 1 + len(items) // WARM_UP]


def _other(word: str) -> str:
    """A word of the same length, which warms the same programs and no cache of answers."""
    return word[::-1]


def inflect_many(model: str, path: str) -> float:
    loaded = reinflect.load(model)
    pairs = _answerable(loaded, path)
    loaded.inflect_many([(_other(lemma), tags) for lemma, tags in _spread(pairs)])
    return _seconds(loaded.inflect_many, pairs) / len(pairs)


def _answerable(model: reinflect.Model, path: str) -> list[tuple[str, str]]:
    """The file's lemmas and tags, without the bundles that `inflect` would refuse."""
    slots = set(model.slots())
    return [(row.lemma, row.tags) for row in reinflect.read(path) if row.tags in slots]


def single(model: str, path: str) -> dict[str, float]:
    """Median seconds of one call of each kind, over 200 different words."""
    loaded = reinflect.load(model)
    pairs = _answerable(loaded, path)[:200]
    lemmas = list(dict.fromkeys(lemma for lemma, _ in pairs))
    for lemma, tags in pairs:
        loaded.inflect(_other(lemma), tags)
    return {
        "inflect": _median(lambda pair: loaded.inflect(*pair), pairs),
        "table": _median(loaded.table, lemmas),
        "analyze": _median(loaded.analyze, [row.form for row in reinflect.read(path)[:20]]),
    }


def hyphenate_many(model: str, path: str, dictionary: str) -> list[float]:
    """Seconds for our model and for pyphen."""
    import pyphen

    loaded, patterns = reinflect.load(model), pyphen.Pyphen(lang=dictionary, left=1, right=1)
    words = Path(path).read_text(encoding="utf-8").splitlines()
    loaded.hyphenate_many([_other(word) for word in _spread(words)])
    return [_seconds(loaded.hyphenate_many, words), _seconds(lambda _: list(map(patterns.inserted, words)), None)]


def _common_words(model: reinflect.Model, language: str) -> tuple[list[str], list[tuple[str, str]], list[str]]:
    """The forms that the model knows, the lemma and tags of each, and a sample of the other words."""
    import wordfreq

    words = [word for word in wordfreq.top_n_list(language, COMMONEST) if word.isalpha()]
    known = [word for word in words if model.dictionary.links(word)]
    pairs = [readings[0][:2] for readings in model.analyze_many(known) if readings[0].tags in model.inflector.slots]
    random.Random(1).shuffle(words)
    absent = (word for word in words if not (model.dictionary.links(word) or model.dictionary.forms_like(word)))
    return known, pairs, list(islice(absent, 2 * UNKNOWN))


def known_and_unknown(model: str, language: str) -> dict[str, float]:
    """Words a CPU second, on wordfreq's commonest words. Each known word is timed the first time that it is asked."""
    import simplemma

    def speed(work: Callable[[Any], object], words: Sequence[object]) -> float:
        gc.collect()
        start = time.process_time()
        work(words)
        return len(words) / (time.process_time() - start)

    known, pairs, unknown = _common_words(reinflect.load(model), language)
    timed = reinflect.load(model)
    simplemma.lemmatize(known[0], language)
    timed.analyze(known[0])
    speeds = {
        "simplemma, known words": speed(lambda own: [simplemma.lemmatize(word, language) for word in own], known),
        "analyze_many, known words": speed(timed.analyze_many, known),
        "inflect_many, known words": speed(timed.inflect_many, pairs),
    }
    timed.analyze_many(unknown[:UNKNOWN])
    return speeds | {"analyze_many, unknown words": speed(timed.analyze_many, unknown[UNKNOWN:])}


def device_memory() -> float | None:
    """The most megabytes that this process has used on its first device. A CPU does not say."""
    import jax

    usage = jax.local_devices()[0].memory_stats()
    return usage and usage["peak_bytes_in_use"] / 2**20


def training(path: str, members: str, steps: str, *settings: str) -> dict[str, object]:
    """Rows a second of so many members together. The first half of the steps, with the compiling, is not timed."""
    from reinflect.neural import programs
    from reinflect.neural.system import NeuralSystem
    from reinflect.neural.training.batcher import BATCHER
    from reinflect.system import Dataset, Options

    runs = BATCHER.runs = math.ceil(int(members) / MEMBERS_OF_A_RUN)
    chosen = dict(setting.split("=", 1) for setting in settings)
    chosen |= {"members": str(int(members) // runs), "steps": steps, "holdout": "0"}
    data, done, curve = Dataset(train=reinflect.read(path)), [0] * runs, []

    def train(run: int) -> Any:
        def progress(_: str, own_steps: int, __: int) -> None:
            done[run] = own_steps
            curve.append((sum(done), time.perf_counter()))

        return NeuralSystem.fit(data, Options(seed=run, settings=chosen, progress=progress)).details["recipe"]

    with ThreadPoolExecutor(runs) as pool:
        recipe, *_ = pool.map(train, range(runs))
    last_steps, end = max(curve)
    half_steps, start = max(point for point in curve if point[0] <= last_steps / 2)
    speed = (last_steps - half_steps) * recipe["batch"] / (end - start)
    return {"device": programs.device(), "speed": speed, "memory": device_memory()}


def predicting(model: str, path: str) -> dict[str, object]:
    return {"speed": 1 / inflect_many(model, path), "memory": device_memory()}


def evaluate(gold: str, predicted: str) -> float:
    rows, guesses = reinflect.read(gold), reinflect.read(predicted)
    reinflect.evaluate(rows[:1], rows[:1])
    return _seconds(lambda _: reinflect.evaluate(rows, guesses), None)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))

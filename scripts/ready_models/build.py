"""Train a language's two networks, make its dictionary, and write the model file."""

import logging
import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import reinflect
from ready_models import frequencies, romanian, spanish
from ready_models.lexicon import Entry, Lexicon
from ready_models.sampling import inflection_rows, syllable_words
from reinflect.api.contents import Contents
from reinflect.api.loading import READY
from reinflect.api.model import Model
from reinflect.core.rows import Row, hyphenated
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.system import NeuralSystem
from reinflect.system import Dataset, Kind, Options

log = logging.getLogger(__name__)


class Plan(NamedTuple):
    lexicon: Callable[[], Lexicon]
    rows: Mapping[str, int]  # to sample, by part of speech
    steps: Mapping[Kind, int]


PLANS = {
    "spa": Plan(
        spanish.lexicon, {"V": 240_000, "N": 25_000, "ADJ": 25_000}, {"inflection": 22_000, "hyphenation": 4_000}
    ),
    "ron": Plan(
        romanian.lexicon, {"V": 150_000, "N": 130_000, "ADJ": 45_000}, {"inflection": 30_000, "hyphenation": 7_000}
    ),
}
_WORDS = 250_000
# One member without analogies has no one to ask, so a likely form stands, with about the network's own probability.
_ALONE = Calibration(sure=0.9, sure_accuracy=0.9, sure_slope=1)
_SETTINGS: dict[Kind, dict[str, str]] = {
    "inflection": {
        "members": "1",
        "holdout": "0",
        "dropout": "0.05",
        "hallucinate": "0.06",
        "evidence": "2",
        "blind": "0.7",
    },
    "hyphenation": {"members": "1", "dropout": "0"},
}


def build(code: str, path: Path, settings: Mapping[str, str], keep: Collection[Kind]) -> None:
    """The networks named in `keep` stay as `path` holds them. The dictionary and the grammar are always new."""
    plan = PLANS[code]
    lexicon = plan.lexicon()
    kept = reinflect.load(path).system if keep else NeuralSystem()
    if "hyphenation" in keep:
        hyphenator = kept.hyphenator
    else:
        words = [hyphenated(word) for word in syllable_words(lexicon, _WORDS)]
        hyphenator = _train(code, "hyphenation", words, settings).hyphenator
    system = kept if "inflection" in keep else _train(code, "inflection", inflection_rows(lexicon, plan.rows), settings)
    inflector = replace(system.inflector, calibration=_ALONE)
    system = replace(system, inflector=inflector, hyphenator=hyphenator, known=[], extras={})
    profile = replace(
        lexicon.profile,
        syllables=_missed_syllables(lexicon, system),
        card=tomllib.loads((READY / f"{code}.card.toml").read_text(encoding="utf-8")),
    )
    log.info("%s: making the dictionary", code)
    with_dictionary(system, replace(lexicon, profile=profile), lexicon.entries).save(path, force=True)


def with_dictionary(system: NeuralSystem, lexicon: Lexicon, entries: Sequence[Entry]) -> Model:
    """The analysis of unknown words learns from the same entries."""
    paradigms, shares = frequencies.count(lexicon, entries)
    inflected = (entry for entry in entries if entry.pos in lexicon.profile.grammar["slots"] and not entry.echo)
    rows = [row for entry in inflected for row in lexicon.learned_rows(entry)]
    return Model(system, Contents.from_paradigms(lexicon.profile, paradigms, shares, rows))


def _missed_syllables(lexicon: Lexicon, system: NeuralSystem) -> list[str]:
    """The dictionary's words that the network splits otherwise than the labelling rules do."""
    cells = (forms for entry in lexicon.entries for forms in entry.cells.values())
    listed = {form.split()[-1] for forms in cells for form in forms}.union(lexicon.written)
    words = [word for word in lexicon.words if word in listed]
    right = map(lexicon.hyphenate, words)
    return [split for split, guess in zip(right, system.hyphenate(words), strict=True) if split != guess]


def _train(code: str, kind: Kind, rows: Sequence[Row], settings: Mapping[str, str]) -> NeuralSystem:
    log.info("%s: training %s on %s rows", code, kind, f"{len(rows):,}")
    chosen = {**_SETTINGS[kind], "steps": str(PLANS[code].steps[kind]), **settings}
    return NeuralSystem.fit(Dataset(train=rows, kind=kind, language=code), Options(settings=chosen))

"""Train a language's two networks, list their errors, and write the model file."""

import logging
import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ready_models import romanian, spanish
from ready_models.exceptions import common_parts, form_exceptions, syllable_exceptions
from ready_models.lexicon import Lexicon
from ready_models.sampling import inflection_rows, syllable_words
from reinflect.api.extras import make_extras
from reinflect.api.loading import READY
from reinflect.core.rows import Row, hyphenated
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.system import Transducer
from reinflect.system import Dataset, Kind, Options

log = logging.getLogger(__name__)


class Plan(NamedTuple):
    lexicon: Callable[[], Lexicon]
    rows: Mapping[str, int]  # to sample, by part of speech
    steps: Mapping[Kind, int]


PLANS = {
    "spa": Plan(
        spanish.lexicon, {"V": 240_000, "N": 25_000, "ADJ": 25_000}, {"inflection": 22_000, "hyphenation": 3_000}
    ),
    "ron": Plan(
        romanian.lexicon, {"V": 150_000, "N": 130_000, "ADJ": 45_000}, {"inflection": 30_000, "hyphenation": 6_000}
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
    """The networks named in `keep` stay as `path` holds them. The lists are always new."""
    plan = PLANS[code]
    lexicon = plan.lexicon()
    kept = Transducer.load(path) if keep else Transducer()
    if "hyphenation" in keep:
        hyphenator = kept.hyphenator
    else:
        words = [hyphenated(word) for word in syllable_words(lexicon, _WORDS)]
        hyphenator = _train(code, "hyphenation", words, settings).hyphenator
    model = kept if "inflection" in keep else _train(code, "inflection", inflection_rows(lexicon, plan.rows), settings)
    model = replace(model, inflector=replace(model.inflector, calibration=_ALONE), hyphenator=hyphenator, known=[])
    log.info("%s: listing the networks' errors", code)
    profile = replace(
        lexicon.profile,
        exceptions=form_exceptions(lexicon, model),
        syllables=syllable_exceptions(lexicon, model),
        parts=common_parts(lexicon),
        card=tomllib.loads((READY / f"{code}.card.toml").read_text(encoding="utf-8")),
    )
    rows = [row for entry in lexicon.entries for row in lexicon.rows(entry)]
    replace(model, extras=make_extras(profile, rows)).save(path)


def _train(code: str, kind: Kind, rows: Sequence[Row], settings: Mapping[str, str]) -> Transducer:
    log.info("%s: training %s on %s rows", code, kind, f"{len(rows):,}")
    chosen = {**_SETTINGS[kind], "steps": str(PLANS[code].steps[kind]), **settings}
    return Transducer.fit(Dataset(train=rows, kind=kind, language=code), Options(settings=chosen))

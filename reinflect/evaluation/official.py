"""How each edition's own script scores, and how it names its files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from reinflect.core.errors import ReinflectError, suggest
from reinflect.evaluation.scores import Scores


@dataclass(frozen=True, kw_only=True)
class ScoringRules:
    """One way to score. `match` says how a prediction finds its gold row:

    - `features`: by lemma and feature set; any gold variant is right, and the first guess counts;
    - `string`: by lemma and tag string; of repeated rows the last counts, in gold and guesses alike;
    - `tokens`: by all of a line but its last word, which is the answer; repeated guesses are a ranking;
    - `line`: by position.
    """

    name: str
    match: Literal["features", "string", "tokens", "line"]
    nfc: bool = False
    trim: bool = False  # whether spaces around a form are dropped
    digits: int | None = None  # the decimals that the script rounds to
    pooled: bool = False  # whether the average pools all rows (micro), or weighs all files alike (macro)
    repeats_given: bool = False  # whether a table is right only if the output repeats its given cells
    predictions: str = r"(?P<language>\w+)\.\w+"  # a pattern for the names of prediction files
    gold: str = ""  # the names that go with such a file
    train: str = ""
    given: str = ""


DEFAULT = ScoringRules(name="default", match="features", nfc=True, trim=True)
_CONLL = ScoringRules(
    name="conll2017",
    match="string",
    digits=2,
    predictions=r"(?P<language>.+)-(?P<size>low|medium|high)-out",
    gold="{language}-uncovered-test",
)
_CODES = ScoringRules(name="sigmorphon2020", match="string", digits=2, gold="{language}.tst")
_EDITIONS = (
    ScoringRules(
        name="sigmorphon2016",
        match="tokens",
        predictions=r"(?P<language>.+)-(?P<size>task\d)-solution",
        gold="{language}-{size}-test",
    ),
    _CONLL,
    replace(_CONLL, name="conll2017-task2", repeats_given=True, given="{language}-covered-test"),
    replace(_CONLL, name="conll2018", gold="{language}-test"),
    replace(_CONLL, name="sigmorphon2019", predictions=r"(?P<language>.+)-test\.output", gold="{language}-test"),
    _CODES,
    replace(_CODES, name="sigmorphon2020-lines", match="line", digits=None),
    replace(_CODES, name="sigmorphon2021", gold="{language}.test"),
    ScoringRules(
        name="sigmorphon2022",
        match="line",
        nfc=True,
        trim=True,
        digits=3,
        pooled=True,
        predictions=r"(?P<language>.+)_(?P<size>small|large)\.test",
        gold="{language}.gold",
        train="{language}_{size}.train",
    ),
    ScoringRules(name="sigmorphon2023", match="line", trim=True, gold="{language}.tst"),
)
RULES = {rules.name: rules for rules in (DEFAULT, *_EDITIONS)}
RULES |= {f"sigmorphon2016-task{number}": RULES["sigmorphon2016"] for number in (1, 2, 3)}


def find_rules(name: str | None) -> ScoringRules:
    """An edition's rules, or our own for no name."""
    if name and name not in RULES:
        known = ", ".join(rules.name for rules in _EDITIONS)
        raise ReinflectError(f"Unknown rules {name!r}.{suggest(name, RULES)} Known: {known}.")
    return RULES[name or DEFAULT.name]


def average(scores: Sequence[Scores], rules: str | None) -> float:
    """The accuracy over several files, micro or macro as the edition takes it."""
    if find_rules(rules).pooled:
        return 100 * sum(score["correct"] for score in scores) / sum(score["items"] for score in scores)
    return fmean(score["form_accuracy"] for score in scores)

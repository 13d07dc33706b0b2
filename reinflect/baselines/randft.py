"""RandFT, the Spanish conjugator of Barros, Gkatzia and Lloret (2017): five tree classifiers over their rule rows.

The rows do not say which verbs follow which pattern, and spelling cannot: `regar` gives `riego`, but `pegar` gives
`pego`. So a verb takes the pattern that best fits the task's training verbs with the longest same ending.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from reinflect.baselines.spanish_rules import ANY, NULL, Outcome, Pattern, Rule, cell_of, read_rules, rebuild
from reinflect.baselines.storage import read_model, write_model
from reinflect.baselines.training import by_slot, check_task, training_rows
from reinflect.catalog.sources import Remote, fetch
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.settings import override
from reinflect.core.tables import by_lemma, nfc
from reinflect.core.tags import features
from reinflect.system import Dataset, Guess, Kind, Options

NAME = "randft"
RULES = Remote("cbarrosua/infDataset", "spa_verbs_inf_rules.csv")


@dataclass(frozen=True, kw_only=True)
class Settings:
    neighbours: int = 1  # 0 chooses a verb's pattern by its spelling alone, and uses no training row of the task


def _classify(rules: Sequence[Rule], seed: int) -> dict[Pattern, dict[str, Outcome]]:
    """Train the five classifiers, and ask them for every pattern in every cell, which is all that they can be asked."""
    try:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.preprocessing import OneHotEncoder
        from sklearn.tree import DecisionTreeClassifier
    except ImportError as error:
        raise ReinflectError(
            f"The system {NAME} needs scikit-learn: pip install '.[forest]' in the project's folder."
        ) from error

    patterns, cells = dict.fromkeys(rule.pattern for rule in rules), sorted({rule.cell for rule in rules})
    encoder = OneHotEncoder(sparse_output=False)
    inputs = encoder.fit_transform([[*rule.pattern, *rule.cell] for rule in rules])
    questions = encoder.transform([[*pattern, *cell] for pattern in patterns for cell in cells])
    kinds = 3 * [DecisionTreeClassifier] + 2 * [RandomForestClassifier]
    answers = [
        kind(max_features="log2", random_state=seed % 2**32).fit(inputs, column).predict(questions).tolist()
        for kind, column in zip(kinds, np.array([rule.outcome for rule in rules]).T, strict=True)
    ]
    outcomes = map(Outcome, *answers)
    return {pattern: {cell: next(outcomes) for cell in cells} for pattern in patterns}


def _letters(pattern: Pattern) -> int:
    return sum(len(part) for part in pattern if part not in (ANY, NULL))


class RandFT:
    """A form's variants are its n-best, with equal probabilities."""

    kind = "inflection"

    def __init__(
        self, outcomes: dict[Pattern, dict[str, Outcome]], examples: dict[str, Pattern], details: dict
    ) -> None:
        self._outcomes, self._examples, self.details = outcomes, examples, details
        self.slots: list[str] = details["slots"]
        self._votes: dict[str, Counter[Pattern]] = defaultdict(Counter)
        for verb, pattern in examples.items():
            for start in range(len(verb)):
                self._votes[verb[start:]][pattern] += 1

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        override(Settings(), settings)

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        check_task(NAME, "inflection", data, options)
        settings = override(Settings(), options.settings)
        if data.language != "spa":
            raise ReinflectError(
                f"The system {NAME} conjugates Spanish verbs only, since its rule rows are Spanish; "
                f"this task's language is {data.language or 'not given'}."
            )
        verbs = [row for row in training_rows(NAME, data) if cell_of(row.tags)]
        if not verbs:
            raise ReinflectError(f"The system {NAME} needs verbs with UniMorph tags, and this task has none.")
        rules = read_rules(fetch(RULES))
        note = f"Its classifiers train on the {len(rules):,} rule rows of {RULES.repository}, not on the task's rows."
        if settings.neighbours:
            note += " The task's training verbs only choose each verb's pattern."
        details = {"settings": asdict(settings), "outside_data": note, "slots": list(by_slot(verbs))}
        plain = cls(_classify(rules, options.seed), {}, details)
        tables = by_lemma(verbs if settings.neighbours else [])
        examples = {verb: best for verb, table in tables.items() if (best := plain._best_fit(verb, table))}
        return cls(plain._outcomes, examples, details)

    def _fitting(self, verb: str) -> list[Pattern]:
        """The patterns that the verb's spelling allows, from the one that names the fewest letters."""
        return sorted((pattern for pattern in self._outcomes if pattern.split(verb)), key=_letters)

    def _forms(self, verb: str, pattern: Pattern, tags: str) -> list[str]:
        outcome = self._outcomes[pattern].get(cell_of(tags))
        if not outcome:
            return []
        if {"SBJV", "PST"} <= features(tags) and "LGSPEC1" not in features(tags):  # the -se form before the -ra form
            outcome = outcome._replace(suff1=outcome.suff2, suff2=outcome.suff1)
        return rebuild(verb, pattern, outcome)

    def _best_fit(self, verb: str, table: Sequence[Row]) -> Pattern | None:
        def right(pattern: Pattern) -> int:
            return sum(nfc(row.form) in self._forms(verb, pattern, row.tags) for row in table)

        return max(self._fitting(verb), key=right, default=None)

    def _pattern(self, verb: str) -> Pattern | None:
        """The verb's own in training, else one that spells it out whole, else its neighbours', else the fullest."""
        if verb in self._examples:
            return self._examples[verb]
        fitting = self._fitting(verb)
        if fitting and fitting[-1].split(verb) != ("", ""):
            for start in range(len(verb)):
                votes = self._votes.get(verb[start:], Counter())
                if any(votes[pattern] for pattern in fitting):
                    return max(fitting, key=votes.__getitem__)
        return fitting[-1] if fitting else None

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """A word that is no infinitive, or a slot that the rule rows lack, gives the lemma with probability 0."""
        patterns = {verb: self._pattern(verb) for verb in by_lemma(rows)}
        answers = []
        for row in rows:
            pattern = patterns[nfc(row.lemma)]
            forms = self._forms(nfc(row.lemma), pattern, row.tags) if pattern else []
            answers.append([Guess(form, 1 / len(forms)) for form in forms[:nbest]] or [Guess(row.lemma, 0.0)])
        return answers

    def save(self, path: Path) -> None:
        content = {"outcomes": list(self._outcomes.items()), "examples": self._examples, "details": self.details}
        write_model(path, NAME, content, {})

    @classmethod
    def load(cls, path: Path) -> Self:
        with read_model(path, NAME) as (content, _):
            outcomes = {
                Pattern(*pattern): {cell: Outcome(*outcome) for cell, outcome in cells.items()}
                for pattern, cells in content["outcomes"]
            }
            examples = {verb: Pattern(*pattern) for verb, pattern in content["examples"].items()}
            return cls(outcomes, examples, content["details"])

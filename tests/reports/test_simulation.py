"""How often `compare` calls equal systems different. `pytest -s -m slow` on this file prints the rates."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from reinflect.experiments.results import ERRORS
from reinflect.reports import differences
from reinflect.reports.entries import read_store

LEMMAS, FORMS, SEEDS, TRIALS = 100, 4, 3, 1000
(ENTRY,) = read_store(Path(__file__).parent / "format2")


def wrong_forms(chance, languages, quirks):
    """Errors by system, seed, language and lemma. On the logit scale everything is normal, and no system is better.

    Languages and lemmas differ in difficulty, and a seed is lucky or not in a language and on a lemma. With `quirks`,
    a seed's luck also runs through all languages, and each system has its own good languages and lemmas.
    """
    logits = chance.normal(0, 1, (languages, 1)) + chance.normal(0, 1.5, (languages, LEMMAS))
    logits = logits + chance.normal(0, 0.15, (2, SEEDS, languages, 1))
    logits += chance.normal(0, 0.5, (2, SEEDS, languages, LEMMAS))
    if quirks:
        logits += chance.normal(0, 0.1, (2, SEEDS, 1, 1))
        logits += chance.normal(0, 0.5, (2, 1, languages, LEMMAS))
    if quirks and languages > 1:
        logits += chance.normal(0, 0.2, (2, 1, languages, 1))
    return chance.binomial(FORMS, 1 / (1 + np.exp(logits)))


@pytest.mark.slow
@pytest.mark.parametrize("quirks", [False, True], ids=["one recipe", "equal on average"])
@pytest.mark.parametrize("languages", [1, 3, 10, 103])
def test_equal_systems_are_called_different_at_most_about_one_time_in_twenty(monkeypatch, languages, quirks):
    chance, alarms, errors = np.random.default_rng(1), 0, None

    def lemmas(entry, file):
        counts = errors[int(entry.system), entry.seed, int(entry.task)] if file == ERRORS else FORMS
        return np.arange(LEMMAS).repeat(counts).tolist()

    monkeypatch.setattr(differences, "_lemmas", lemmas)
    monkeypatch.setattr(differences, "_has_errors", lambda runs: True)
    entries = {
        place: replace(
            ENTRY, system=str(place[0]), seed=place[1], task=str(place[2]), language="", items=LEMMAS * FORMS
        )
        for place in np.ndindex(2, SEEDS, languages)
    }
    runs = tuple(
        {str(language): [entries[system, seed, language] for seed in range(SEEDS)] for language in range(languages)}
        for system in range(2)
    )
    for _ in range(TRIALS):
        errors = wrong_forms(chance, languages, quirks)
        accuracies = 100 * (1 - errors.mean(axis=-1) / FORMS)
        for place, entry in entries.items():
            vars(entry)["form_accuracy"] = accuracies[place]
        alarms += differences.differences([differences.Pair(("a", "b"), runs)])[0]["significant"]
    print(f"{100 * alarms / TRIALS:.1f}%", end=" ")
    least = 0.001 if languages == 3 else 0.02  # a few languages must pass two tests
    assert least < alarms / TRIALS < 0.08

"""Making a model of any UniMorph language, and keeping it where its code finds it."""

import logging
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reinflect.api.contents import Contents
from reinflect.api.loading import BUILT, models_folder, ready_models
from reinflect.api.model import Model
from reinflect.api.profile import Profile
from reinflect.catalog.languages import find_language
from reinflect.catalog.unimorph import UniMorphLanguage, read_language
from reinflect.checks.entries import Located, PlacedRow
from reinflect.checks.faults import KINDS, check_files
from reinflect.core.errors import ReinflectError
from reinflect.core.files import replacing
from reinflect.core.rows import Row
from reinflect.core.schema import DIMENSION, atoms
from reinflect.core.splitting import split_by_lemma
from reinflect.core.tables import by_item, nfc
from reinflect.core.tags import features
from reinflect.dictionary.words import part_of
from reinflect.system import DEFAULT_SYSTEM, Dataset, Effort, Options, Progress, System, check_settings, silent

log = logging.getLogger(__name__)

MAX_ROWS = 1_000_000
"""A larger language is sampled by lemma."""

_HELD_OUT, _DEV = 0.08, 0.04  # shares of the lemmas
_MOST_SCORED = 5000  # items of the held-out lemmas
_FEWEST_LEMMAS = 10
_SHOWN = 5
_TABLE_ORDER = (
    *("part of speech", "finiteness", "voice", "polarity", "mood", "tense", "aspect", "comparison", "possession"),
    *("definiteness", "number", "person", "gender", "case"),
)
_FIRST_VALUES = ("V", "NFIN", "POS", "IND", "PRS", "INDF", "SG", "NOM")  # the others follow as the schema lists them


class Built(NamedTuple):
    """A stored model, and how its network did on lemmas that it had not seen."""

    name: str  # by which `load` knows it
    path: Path
    lemmas: int
    accuracy: float  # in percent
    held_out: int  # the number of forms that the accuracy is of


def build(
    language: str,
    *,
    effort: Effort = "standard",
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    progress: Progress = silent,
) -> Built:
    """Download a UniMorph language, check it, train on most of its lemmas, score the others, and store them all."""
    chosen = {key: str(value) for key, value in (settings or {}).items()}
    check_settings(DEFAULT_SYSTEM, "inflection", chosen)
    source = read_language(language, MAX_ROWS)
    rows = [row for row in source.rows if row.form]
    lemmas = len({nfc(row.lemma) for row in rows})
    log.info(f"{source.name}: {len(rows):,} rows of {lemmas:,} lemmas.")
    if lemmas < _FEWEST_LEMMAS:
        raise ReinflectError(f"UniMorph has {lemmas} lemmas for {source.name}, and a model needs {_FEWEST_LEMMAS}.")
    colliding = _checked(source.name, rows)
    sound = [row for row in rows if features(row.tags) not in colliding]

    path = models_folder() / f"{source.name}.safetensors"
    checkpoint = path.with_name(f".{source.name}.checkpoint")
    options = Options(effort=effort, seed=seed, settings=chosen, checkpoint=checkpoint, progress=progress)
    with replacing(path) as partial:  # a folder that cannot be written is refused before the training
        from reinflect.neural.system import NeuralSystem

        train, dev, held_out = split_by_lemma(rows, (1 - _DEV - _HELD_OUT, _DEV, _HELD_OUT), seed)
        system = NeuralSystem.fit(Dataset(train=train, dev=dev, language=source.code), options)
        right, scored = _score(system, [row for row in held_out if features(row.tags) not in colliding], seed)
        accuracy = round(100 * right / max(scored, 1), 1)
        log.info(f"{source.name}: {accuracy}% of {scored:,} forms of held-out lemmas are right. Adding those lemmas.")
        slots = _in_table_order(rows)
        profile = Profile(
            language=source.code,
            slots=slots,
            colliding=[slot for slot in slots if features(slot) in colliding],
            card=_card(source, accuracy, scored),
        )
        Model(replace(system, known=sound, slots=slots), Contents.from_rows(profile, rows)).save(partial)
    checkpoint.unlink(missing_ok=True)
    name = BUILT + source.name if source.name in ready_models() else source.name
    return Built(name, path, lemmas, accuracy, scored)


def _checked(name: str, rows: Sequence[Row]) -> set[frozenset[str]]:
    """Report what `check` finds, and return the bundles that collide."""
    entries = [PlacedRow(row, row, str(place), str(place)) for place, row in enumerate(rows)]
    findings = check_files([Located(name, entries)])
    collisions = [finding for finding in findings if finding.kind == "collision"]
    if collisions:
        shown = [finding.message for finding in collisions[:_SHOWN]]
        colliding = [rows[int(finding.place)].tags for finding in collisions]
        if len(collisions) > _SHOWN:
            shown.append(f"Also: {', '.join(colliding[_SHOWN:])}.")
        log.warning(
            f"{name}: in {len(collisions)} bundles many lemmas have several forms. The dictionary leaves these out, "
            "and the network's answers for them are marked as guesses.\n  " + "\n  ".join(shown)
        )
    others = Counter(finding.kind for finding in findings if finding.kind != "collision" and KINDS[finding.kind].fault)
    if others:
        counts = "; ".join(f"{KINDS[kind].title}: {times:,}" for kind, times in others.items())
        log.info(f"{name}: kept as the source has them. {counts}.")
    return {features(rows[int(finding.place)].tags) for finding in collisions}


def _score(system: System, rows: Sequence[Row], seed: int) -> tuple[int, int]:
    """How many of a sample of the items get one of their forms, and how many there are."""
    items = list(by_item(rows).values())
    items = random.Random(seed).sample(items, min(len(items), _MOST_SCORED))
    guesses = Model.trained(system, []).predict([own[0] for own in items])
    right = (nfc(best.form) in {nfc(row.form) for row in own} for own, (best,) in zip(items, guesses, strict=True))
    return sum(right), len(items)


def _in_table_order(rows: Sequence[Row]) -> list[str]:
    """The commonest part of speech first, and in each the order of a grammar book."""
    bundles = Counter(row.tags for row in rows)
    parts: Counter[str] = Counter()
    for tags, times in bundles.items():
        parts[part_of(tags)] += times
    ranks = {feature: rank for rank, feature in enumerate(dict.fromkeys([*_FIRST_VALUES, *DIMENSION]))}

    def place(tags: str) -> tuple[int, str, list[list[int]], str]:
        values = [sorted(ranks[own] for own in atoms(tags) if DIMENSION.get(own) == name) for name in _TABLE_ORDER]
        return -parts[part_of(tags)], part_of(tags), values, tags

    return sorted({features(tags): tags for tags in reversed(bundles)}.values(), key=place)


def _card(source: UniMorphLanguage, accuracy: float, scored: int) -> dict[str, object]:
    language = find_language(source.code)
    return {
        "name": f"{language.name if language else source.code} inflection",
        "licence": source.licence,
        "accuracy": f"{accuracy} on {scored:,} forms of unseen lemmas",
        "sampled": source.sampled,
        "sources": [
            {
                "name": f"UniMorph {source.name}",
                "credit": source.credit,
                "licence": source.licence,
                "files": {Path(file).name: digest for file, digest in source.sources.items()},
            }
        ],
    }

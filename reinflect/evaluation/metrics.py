"""Figures from matched items. Accuracies are percentages."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress

from reinflect.core.rows import Row
from reinflect.core.schema import part_of_speech
from reinflect.core.tables import item, table_key
from reinflect.core.tags import target_of
from reinflect.evaluation.matching import Matched, key_of
from reinflect.evaluation.official import ScoringRules
from reinflect.evaluation.scores import Scores, Share

_WHOLE_TABLES = 0.9  # tables with this share of their slots are whole; some lemmas are defective


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def form_scores(found: Matched, rules: ScoringRules) -> Scores:
    """Accuracy and mean edit distance; for 2016 also its relative distance and mean reciprocal rank."""
    items, correct, wrong = len(found.rows), sum(found.right), found.wrong
    if rules.match == "tokens":  # that script adds no distance for a missing guess
        wrong = [index for index in wrong if found.guesses[index] is not None]
    nearest = [found.nearest(index) for index in wrong]
    scores: Scores = {
        "items": items,
        "correct": correct,
        "form_accuracy": percent(correct, items),
        "levenshtein": sum(distance for distance, _ in nearest) / items,
    }
    if rules.match == "tokens":
        ranked = ((found.answers[index], found.later.get(index, [])) for index in wrong)
        credit = sum(1 / (later.index(answer) + 2) for answer, later in ranked if answer in later)
        scores["normalized_levenshtein"] = sum(distance / max(len(gold), 1) for distance, gold in nearest) / items
        scores["mean_reciprocal_rank"] = (correct + credit) / items
    return scores


def table_scores(found: Matched, rules: ScoringRules, given: Sequence[Row], unrepeated: Sequence[Row] = ()) -> Scores:
    """The share of tables with every cell right. `unrepeated` holds given cells that the output got wrong."""
    key: Callable[[Row], tuple[str, ...]] = (lambda row: (row.lemma,)) if rules.repeats_given else table_key
    slots: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for row in found.rows:
        slots[key(row)].append(row.tags)
    for row in given:
        if rules.repeats_given or key(row) in slots:
            slots[key(row)].append(row.tags)
    spoiled = {key(found.rows[index]) for index in found.wrong} | set(map(key, unrepeated))
    shapes = Counter((table[1:], frozenset(tags)) for table, tags in slots.items())
    return {
        "table_accuracy": percent(len(slots) - len(spoiled), len(slots)),
        "tables": len(slots),
        "cells_per_table": sum(len(shape) * count for (_, shape), count in shapes.items()) / len(slots),
        "sampled_tables": _sampled(shapes),
    }


def _sampled(shapes: Counter[tuple[tuple[str, ...], frozenset[str]]]) -> bool:
    """Whether tables hold only some of the slots that their part of speech has.

    Slots that mostly occur all together make a whole table too, as when a gender in the tags divides the nouns.
    """
    uses: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for (group, shape), count in shapes.items():
        uses[group].update(dict.fromkeys(shape, count))
    held = possible = 0
    for (group, shape), count in shapes.items():
        apart = len(shape) > 1 and all(uses[group][tags] < 2 * count for tags in shape)
        held += count * len(shape)
        possible += count * len(shape if apart else uses[group])
    return held < _WHOLE_TABLES * possible


def _shares(totals: Counter[str], rights: Counter[str]) -> dict[str, Share]:
    return {name: {"items": total, "accuracy": percent(rights[name], total)} for name, total in totals.items()}


def _regrouped(counts: Counter[str], name: Callable[[str], str]) -> Counter[str]:
    grouped: Counter[str] = Counter()
    for tags, count in counts.items():
        grouped[name(tags)] += count
    return grouped


def breakdowns(found: Matched, rules: ScoringRules) -> Scores:
    """Accuracy by part of speech and by slot. A slot is named by its first spelling in the gold."""
    tags = [row.tags for row in found.rows]
    rights = Counter(compress(tags, found.right))
    if rules.match == "tokens":  # that script leaves missing guesses out of its groups
        tags = list(compress(tags, (guess is not None for guess in found.guesses)))
    totals = Counter(tags)
    names: dict[frozenset[str], str] = {}

    def grouped(name: Callable[[str], str]) -> dict[str, Share]:
        return _shares(_regrouped(totals, name), _regrouped(rights, name))

    return {
        "by_pos": grouped(lambda tags: part_of_speech(tags) or "other"),
        "by_slot": grouped(lambda tags: names.setdefault(item(Row("", "", tags))[1], target_of(tags))),
    }


def token_scores(found: Matched, gold: Iterable[Row], counts: Mapping[Row, float], rules: ScoringRules) -> Scores:
    """Accuracy with each item weighted by the counts of its gold rows. Empty if none of them has a count."""
    key = key_of(rules)
    by_item: defaultdict[object, float] = defaultdict(float)
    for row in dict.fromkeys(gold):
        by_item[key(row)] += counts.get(row) or counts.get(Row(*map(str.strip, row)), 0)
    weights = [by_item[key(row)] for row in found.rows]
    if not any(weights):
        return {}
    return {"token_accuracy": percent(sum(compress(weights, found.right)), sum(weights)), "tokens": sum(weights)}


def by_seen(found: Matched, train: Iterable[Row], rules: ScoringRules) -> dict[str, Share]:
    """Accuracy by whether an item's lemma, its tags, both or neither occur in training."""
    parts: Callable[[Row], tuple[str, object]] = (
        item if rules.match == "features" else lambda row: (row.lemma, row.tags)
    )
    seen = [parts(row) for row in train]
    lemmas, bundles = {lemma for lemma, _ in seen}, {tags for _, tags in seen}
    names = {(True, True): "both", (True, False): "lemma", (False, True): "tags", (False, False): "neither"}
    groups = [names[lemma in lemmas, tags in bundles] for lemma, tags in map(parts, found.rows)]
    totals = Counter(dict.fromkeys(names.values(), 0))
    totals.update(groups)
    return _shares(totals, Counter(compress(groups, found.right)))


def boundaries(form: str) -> set[int]:
    """How many letters come before each hyphen."""
    hyphens = (index for index, character in enumerate(form) if character == "-")
    return {index - before for before, index in enumerate(hyphens)}


def hyphenation_scores(found: Matched) -> Scores:
    """Accuracy by word and by position between letters, and F1 of the boundaries.

    A guess that is missing or changes a letter gets every position of its word wrong.
    """
    positions = misplaced = shared = marked = 0
    for index, guess in enumerate(found.guesses):
        letters = found.answers[index].replace("-", "")
        gaps = max(len(letters) - 1, 0)
        usable = guess is not None and guess.replace("-", "") == letters
        cuts = boundaries(guess or "") if usable else set()
        gold = min(map(boundaries, found.golds(index)), key=lambda gold: len(gold ^ cuts))
        positions += gaps
        misplaced += min(len(gold ^ cuts), gaps) if usable else gaps
        shared += len(gold & cuts)
        marked += len(gold) + len(cuts)
    items, correct = len(found.rows), sum(found.right)
    return {
        "items": items,
        "correct": correct,
        "word_accuracy": percent(correct, items),
        "position_accuracy": 100 - percent(misplaced, positions),
        "boundary_f1": percent(2 * shared, marked) if marked else percent(correct, items),
    }

"""From a data set to a trained ensemble: vocabulary, recipe, members and calibration."""

import hashlib
import logging
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from reinflect.core.rows import Row
from reinflect.neural.decoding import calibration, ranking
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.decoding.hyphenator import Hyphenator, Words, folded
from reinflect.neural.decoding.inflector import Inflector
from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.examples import Examples, Known, table_of, written_letters
from reinflect.neural.inputs.memory import Memory, spelled
from reinflect.neural.inputs.sampling import InflectionBatches, Schedule
from reinflect.neural.inputs.shapes import Shape, Weights, round_up
from reinflect.neural.inputs.vocabulary import FIRST_LETTER, Vocabulary, spelling_of
from reinflect.neural.training import recipe as recipes
from reinflect.neural.training.loop import Pupil, Training, initial_weights
from reinflect.neural.training.recipe import Recipe, Stage
from reinflect.neural.training.transfer import inherit
from reinflect.system import Dataset, Options

log = logging.getLogger("reinflect")
Details = dict[str, Any]

_DEV_ROWS = 8000  # for calibration; more change little
_CHECKED_ROWS = 500, 4000  # the fewest and most for each checkpoint, which gets a row for each step of training
_LEAST_SURE_FORM, _LEAST_SURE_BREAKS = 0.9, 0.8  # a less likely form needs the ensemble for its confidence
_SLACK = 12  # letters by which a form may outgrow any in training


def _answers(rows: Sequence[Row], most: int) -> dict[Row, set[str]]:
    """A sample of the dev items, each with its right forms."""
    answers = defaultdict(set)
    for lemma, form, tags in rows:
        answers[Row(lemma, "", tags)].add(form)
    items = list(answers.items())
    return dict(items[place] for place in np.random.default_rng(0).permutation(len(items))[:most])


def _percent_right(guesses: Sequence[str], answers: dict[Row, set[str]]) -> float:
    """The guesses are for the first items of `answers`."""
    return 100 * sum(guess in forms for guess, forms in zip(guesses, answers.values(), strict=False)) / len(guesses)


def _worth_reading(train: Sequence[Row], dev: Sequence[Row], given: Sequence[Row]) -> int:
    """How many known forms an item gets: none if the dev items have none."""
    sizes = Counter(map(table_of, [*train, *given]))
    counts = np.array([sizes[table_of(row)] for row in dev] or [sizes[table_of(row)] - 1 for row in train])
    return 0 if (counts > 0).mean() < 0.1 else 1 if counts.max() == 1 else 4 if counts[counts > 0].mean() < 8 else 8


def _train(
    shape: Shape, recipe: Recipe, pupils: list[Pupil], data: Dataset, options: Options
) -> tuple[list[Weights], Details]:
    digest = hashlib.sha256(repr((shape, recipe, options.seed, data)).encode() if options.checkpoint else b"")
    for pupil in pupils:
        digest.update(b"".join(weights.tobytes() for weights in pupil.start.values()))
    training = Training(shape, recipe, pupils, options, digest.hexdigest())
    log.info(f"Training on {training.device}: {len(data.train):,} rows, {len(pupils)} × {recipe.steps:,} steps.")
    weights, curves = training.run()
    size = sum(array.size for array in weights[0].values())
    return weights, {"recipe": asdict(recipe), **training.details(), "parameters": size, "curves": curves}


def _seed(options: Options, member: int) -> list[int]:
    return [options.seed % 2**64, member]


def _start(vocabulary: Vocabulary, shape: Shape, seed: list[int], mirrored: bool, parents: Sequence[Member]) -> Member:
    member = Member(vocabulary, shape, initial_weights(shape, seed), mirrored)
    return inherit(member, parents[seed[1] % len(parents)]) if parents else member


def _sized_like(recipe: Recipe, parents: Sequence[Member]) -> Recipe:
    return replace(recipe, hidden=parents[0].shape.hidden, embedding=parents[0].shape.embedding) if parents else recipe


def fit_inflector(data: Dataset, options: Options, parent: Inflector | None, stage: Stage) -> tuple[Inflector, Details]:
    """Train on `data.train`, from a parent's weights if there is one."""
    parents = parent.members if parent else []
    spelling = spelling_of(text for row in data.train for text in row[:2])
    vocabulary = replace(parent.vocabulary, spelling=spelling) if parent else Vocabulary(spelling=spelling)
    train, dev, given = (spelled(rows, vocabulary) for rows in (data.train, data.dev, data.dev_known))
    written = dict.fromkeys(vocabulary.letters[: parents[0].shape.outputs - FIRST_LETTER] if parents else "")
    written |= dict.fromkeys("".join(written_letters(train)))
    vocabulary = vocabulary.grown(written, (text for row in train for text in row[:2]), {row.tags for row in train})
    lemmas = len(set(map(table_of, train)))
    if stage == "joint":  # the task's own lemmas, which come last, still need made-up stems
        lemmas = math.isqrt(lemmas * len(set(map(table_of, train[len(data.extra) :]))))
    recipe = recipes.choose(
        "inflection", len(train), lemmas, _worth_reading(train, dev, given), options.effort, options.settings, stage
    )
    recipe = _sized_like(recipe, parents)
    shape = Shape(
        letters=round_up(len(vocabulary.letters) + FIRST_LETTER, 128),
        hidden=recipe.hidden,
        embedding=recipe.embedding,
        outputs=round_up(len(written) + FIRST_LETTER, 32),
        features=round_up(len(vocabulary.features), 64),
        evidence=recipe.evidence,
    )
    growth = max(0, *(len(row.form) - len(row.lemma) for row in train)) + _SLACK
    answers, memory = _answers(dev, _DEV_ROWS), Memory(data.train, vocabulary)
    known = memory.known(list(answers), Memory(data.dev_known, vocabulary))
    checked = list(answers)[: np.clip(recipe.steps, *_CHECKED_ROWS)]

    def accuracy(member: Member, weights: Weights) -> float:
        beams = replace(member, weights=weights).search(checked, known, 1, growth)
        return _percent_right([beam[0][0] for beam in beams], answers)

    members, pupils, batches = [], [], {}
    for number in range(recipe.members):
        seed = _seed(options, number)
        mirrored = int((number + 1) * recipe.mirrored) > int(number * recipe.mirrored)
        member = _start(vocabulary, shape, seed, mirrored, parents)
        if member.mirrored not in batches:
            examples = Examples(train, vocabulary, shape, member.mirrored)
            batches[member.mirrored] = InflectionBatches(examples, recipe, dev, given)
        schedule = Schedule(examples.source.length, examples.target.length, recipe, seed)
        members.append(member)
        pupils.append(
            Pupil(member.weights, schedule, batches[member.mirrored], partial(accuracy, member) if dev else None, seed)
        )
    weights, details = _train(shape, recipe, pupils, data, options)
    inflector = Inflector([replace(member, weights=own) for member, own in zip(members, weights, strict=True)], growth)
    fitted = calibration.untested(len(train))
    if dev and stage != "joint":
        fitted = _calibrated(inflector, fitted, answers, known, memory)
    return replace(inflector, calibration=fitted), details


def _calibrated(
    inflector: Inflector, fitted: Calibration, answers: dict[Row, set[str]], known: Known, memory: Memory
) -> Calibration:
    """Weigh the clues, and find above which probability the first member needs no ensemble."""
    rows, gold = list(answers), list(answers.values())
    alone = [beam[0] for beam in inflector.members[0].search(rows, known, 1, inflector.growth)]
    scores, choosing = np.array([score for _, score in alone]), calibration.enough_to_choose(len(rows))
    unsure = np.flatnonzero(scores < np.log(calibration.SUREST if choosing else fitted.sure)).tolist()
    found = inflector.candidates([rows[number] for number in unsure], known, memory.analogy)
    tables = [own.clues for own in found]
    right = [np.array([form in gold[number] for form in own.forms]) for number, own in zip(unsure, found, strict=True)]
    fitted = calibration.with_weights(fitted, tables, right)
    if choosing:
        changed = np.zeros(len(rows), bool)
        for number, own, shares in zip(unsure, found, ranking.probabilities(tables, fitted.weights), strict=True):
            changed[number] = own.forms[np.argmax(shares)] != alone[number][0]
        fitted = replace(fitted, sure=calibration.threshold(scores, changed, _LEAST_SURE_FORM))
    hits = np.array([form in forms for (form, _), forms in zip(alone, gold, strict=True)])
    return calibration.with_confidence(fitted, scores, hits)


def fit_hyphenator(
    data: Dataset, options: Options, parent: Hyphenator | None, stage: Stage
) -> tuple[Hyphenator, Details]:
    """Train on `data.train`, from a parent's weights if there is one."""
    parents = parent.members if parent else []
    vocabulary = (parents[0].vocabulary if parents else Vocabulary()).grown(
        "", (folded(row.lemma) for row in data.train)
    )
    recipe = recipes.choose("hyphenation", len(data.train), 0, 0, options.effort, options.settings, stage)
    words, answers = Words(data.train, vocabulary), _answers(data.dev, max(_CHECKED_ROWS))
    asked = [row.lemma for row in answers]

    def trained(recipe: Recipe, options: Options, parents: Sequence[Member]) -> tuple[list[Member], Details]:
        recipe = _sized_like(recipe, parents)
        shape = Shape(round_up(len(vocabulary.letters) + FIRST_LETTER, 128), recipe.hidden, recipe.embedding)

        def accuracy(weights: Weights) -> float:
            return _percent_right(Hyphenator([Member(vocabulary, shape, weights)]).hyphenate(asked), answers)

        pupils, batches = [], partial(words.batch, hide=recipe.hide)
        for seed in (_seed(options, number) for number in range(recipe.members)):
            start = _start(vocabulary, shape, seed, False, parents).weights
            schedule = Schedule(words.source.length, words.source.length, recipe, seed)
            pupils.append(Pupil(start, schedule, batches, accuracy if answers else None, seed))
        weights, details = _train(shape, recipe, pupils, data, options)
        return [Member(vocabulary, shape, own) for own in weights], details

    brief = replace(options, checkpoint=None, progress=lambda _, *state: options.progress("Training the scout", *state))
    (scout,), _ = trained(recipes.for_scout(recipe), brief, [parent.scout] if parent and parent.scout else [])
    members, details = trained(recipe, options, parents)
    sure = calibration.untested(len(data.train)).sure
    if calibration.enough_to_choose(len(asked)):
        forms, chances = zip(*Hyphenator([scout]).predict(asked), strict=True)
        changed = np.array(list(map(operator.ne, forms, Hyphenator(members).hyphenate(asked))))
        sure = calibration.threshold(np.log(chances), changed, _LEAST_SURE_BREAKS)
    return Hyphenator(members, scout, sure), details

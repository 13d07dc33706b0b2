"""From a data set to a trained ensemble: vocabulary, recipe, members and calibration."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.core.tags import features, language
from reinflect.neural import programs
from reinflect.neural.architectures.config import Config
from reinflect.neural.decoding import calibration, clues
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.decoding.candidates import Proposer
from reinflect.neural.decoding.ensemble import Ensemble
from reinflect.neural.decoding.hyphenator import HyphenationEnsemble, Words, folded
from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.examples import Examples, written_letters
from reinflect.neural.inputs.known_forms import Attested, Known, KnownFormSampler, Tables, table_of, worth_reading
from reinflect.neural.inputs.sampling import Arrays, AugmentedRows, Schedule
from reinflect.neural.inputs.shapes import Weights, round_up
from reinflect.neural.inputs.vocabulary import FIRST_LETTER, Vocabulary, normal_form_of
from reinflect.neural.training import loop
from reinflect.neural.training import recipe as recipes
from reinflect.neural.training.mixture import OWN_IN_REHEARSAL, mixed
from reinflect.neural.training.recipe import Amounts, Needs, Recipe, Stage
from reinflect.rules.settled import SettledEndings
from reinflect.rules.word_list import WordList
from reinflect.system import Dataset, Options

log = logging.getLogger("reinflect")
Details = dict[str, object]
Answers = dict[Row, set[str]]
"""Items, each with its right forms."""

_DEV_ROWS = 8000  # for calibration; more change little
_CHECKED_ROWS = 500, 4000  # the fewest and most for each checkpoint, which gets a row for each step of training
_LEAST_SURE_FORM, _LEAST_SURE_BREAKS = 0.9, 0.8  # a less likely form needs the ensemble for its confidence
_SLACK = 12  # letters by which a form may outgrow any in training


def _sampled_answers(rows: Sequence[Row], most: int) -> Answers:
    answers = defaultdict(set)
    for lemma, form, tags in rows:
        answers[Row(lemma, "", tags)].add(form)
    items = list(answers.items())
    return dict(items[place] for place in np.random.default_rng(0).permutation(len(items))[:most])


def _percent_right(guesses: Sequence[str], answers: Answers) -> float:
    """The guesses are for the first items of `answers`."""
    return 100 * sum(guess in forms for guess, forms in zip(guesses, answers.values(), strict=False)) / len(guesses)


def _untrained(
    vocabulary: Vocabulary, config: Config, recipe: Recipe, seed: int, parents: Sequence[Member]
) -> list[Member]:
    """With parents, the members take their sizes and as many of their weights as fit."""
    if parents:
        like = parents[0].config
        config = config._replace(hidden=like.hidden, embedding=like.embedding, layers=like.layers, heads=like.heads)
    members = []
    for number in range(recipe.members):
        mirrored = int((number + 1) * recipe.mirrored) > int(number * recipe.mirrored)
        member = Member(vocabulary, config, loop.initial_weights(config, seed, number), mirrored)
        if parents:
            from reinflect.neural.training.transfer import inherit

            member = inherit(member, parents[number % len(parents)])
        members.append(member)
    return members


def _trained(
    members: Sequence[Member],
    arrays: Sequence[Arrays],
    lengths: tuple[np.ndarray, np.ndarray],
    accuracy: Callable[[Member], float] | None,
    recipe: Recipe,
    data: Dataset,
    options: Options,
) -> tuple[list[Member], Details]:
    """`arrays` give each member its rows, whose lemmas and forms have these `lengths`."""

    def accuracy_with(member: Member, weights: Weights) -> float:
        assert accuracy
        return accuracy(replace(member, weights=weights))

    learners = []
    for number, member in enumerate(members):
        schedule = Schedule(*lengths, recipe.steps, recipe.batch, loop.member_random(options.seed, number, 1))
        batches = partial(schedule.batches, arrays[number])
        learners.append(loop.Learner(member.weights, batches, partial(accuracy_with, member) if accuracy else None))
    config = members[0].config
    log.info(f"Training on {programs.device()}: {len(data.train):,} rows, {len(members)} × {recipe.steps:,} steps.")
    weights, details = loop.train(config, recipe, learners, options, data)
    used = replace(recipe, hidden=config.hidden, embedding=config.embedding, layers=config.layers, heads=config.heads)
    trained = [replace(member, weights=own) for member, own in zip(members, weights, strict=True)]
    return trained, {"recipe": asdict(used), **details}


def _vocabulary(rows: Sequence[Row], parent: Ensemble | None) -> tuple[Vocabulary, int]:
    """With how many of its letters, the first ones, a network can write. It can only copy the others."""
    spelling = normal_form_of(text for row in rows for text in row[:2])
    vocabulary = replace(parent.vocabulary, spelling=spelling) if parent else Vocabulary(spelling=spelling)
    rows = vocabulary.spelled(rows)
    inherited = vocabulary.letters[: parent.members[0].config.outputs - FIRST_LETTER] if parent else ""
    written = dict.fromkeys([*inherited, *sorted(written_letters(rows))])
    texts = (text for row in rows for text in row[:2])
    return vocabulary.grown(written, texts, {row.tags for row in rows}), len(written)


def _config(architecture: str, recipe: Recipe, vocabulary: Vocabulary, written: int) -> Config:
    return Config(
        architecture,
        letters=round_up(len(vocabulary.letters) + FIRST_LETTER, 128),
        hidden=recipe.hidden,
        embedding=recipe.embedding,
        outputs=round_up(written + FIRST_LETTER, 32),
        features=round_up(len(vocabulary.features), 64),
        evidence=recipe.evidence,
        layers=recipe.layers,
        heads=recipe.heads,
        smoothing=recipe.smoothing,
    )


def _without_copying(config: Config, rows: Sequence[Row], growth: int) -> Config:
    """A network that does not edit writes every letter, and needs room for the longest bundle and form."""
    longest_bundle = max(len(features(tags)) for tags in {row.tags for row in rows})
    return config._replace(
        outputs=config.letters,
        bundle=min(round_up(longest_bundle + 1, 4), config.features),
        growth=round_up(min(growth, MAX_LENGTH), 8),
    )


def fit_inflector(
    architecture: str, needs: Needs, data: Dataset, options: Options, parent: Ensemble | None, stage: Stage
) -> tuple[Ensemble, Details]:
    """Train on `data.train`, from a parent's weights if there is one.

    After a joint stage with other languages, members that rehearse those are joined by as many that do not. A close
    relative favours the first, and a distant one the second, so dev decides how much each counts.
    """
    vocabulary, written = _vocabulary(data.train, parent)
    train, dev, given = (vocabulary.spelled(rows) for rows in (data.train, data.dev, data.dev_known))
    lemmas = len(set(map(table_of, train)))
    foreign = sum(bool(language(row.tags)) for row in data.extra)
    if stage == "joint":  # the task's own lemmas, which come last, still need made-up stems
        lemmas = math.isqrt(lemmas * len(set(map(table_of, train[len(data.extra) :]))))
    amounts = Amounts(len(train), lemmas, worth_reading(list(dict.fromkeys(train)), dev, given), foreign)
    recipe_for = partial(recipes.choose, "inflection", needs, amounts, options.effort, options.settings)
    stage = "rehearsal" if stage == "tuning" and foreign else stage
    recipe = recipe_for(stage)
    rows = mixed(train, vocabulary.spelled(data.extra), OWN_IN_REHEARSAL) if stage == "rehearsal" else train
    growth = max(0, *(len(row.form) - len(row.lemma) for row in rows)) + _SLACK
    config = _config(architecture, recipe, vocabulary, written)
    if not needs.edits:
        config = _without_copying(config, rows, growth)

    answers, attested = _sampled_answers(dev, _DEV_ROWS), Attested(data.train, vocabulary)
    known = attested.known(list(answers), Attested(data.dev_known, vocabulary))
    checked = list(answers)[: np.clip(recipe.steps, *_CHECKED_ROWS)]

    def accuracy(member: Member) -> float:
        return _percent_right([beam[0][0] for beam in member.search(checked, known, 1, growth)], answers)

    def trained(rows: Sequence[Row], recipe: Recipe, options: Options) -> tuple[list[Member], Details]:
        members = _untrained(vocabulary, config, recipe, options.seed, parent.members if parent else [])
        distinct: dict[Row, int] = {}
        numbers, by_direction = np.array([distinct.setdefault(row, len(distinct)) for row in rows]), {}
        for mirrored in {member.mirrored for member in members}:
            own = Examples(list(distinct), vocabulary, config, mirrored)
            sampler = KnownFormSampler(Tables(own), dev, given, recipe.blind) if recipe.evidence else None
            by_direction[mirrored] = AugmentedRows(own, numbers, sampler, recipe.hide, recipe.hallucinate)
        arrays = [by_direction[member.mirrored] for member in members]
        lengths = own.source.length[numbers], own.target.length[numbers]
        return _trained(members, arrays, lengths, accuracy if dev else None, recipe, data, options)

    members, details = trained(rows, recipe, options)
    if stage == "rehearsal" and dev:
        checkpoint = options.checkpoint and options.checkpoint.with_suffix(".alone")
        others, _ = trained(train, recipe_for("only"), replace(options, checkpoint=checkpoint))
        helped = [replace(member, helped=True) for member in members]
        members = [*helped[:2], *others, *helped[2:]]  # the first four propose candidates
    words = WordList(data.words) if data.words else None
    ensemble = Ensemble(members, growth, calibration.untested(len(train)), words)
    if stage == "joint":
        return ensemble, details
    ensemble = replace(ensemble, settled=SettledEndings.learnt(train))
    if dev:
        ensemble = replace(ensemble, calibration=calibrated(ensemble, answers, known, attested))
    if ensemble.calibration.sure > 1:  # no first pass is trusted
        ensemble = replace(ensemble, settled=SettledEndings())
    return ensemble, details


def calibrated(ensemble: Ensemble, answers: Answers, known: Known, attested: Attested) -> Calibration:
    """Weigh the clues, and find above which probability the first member needs no ensemble."""
    rows, gold, fitted = list(answers), list(answers.values()), ensemble.calibration
    alone = [beam[0] for beam in ensemble.first_pass(rows, known, 1)]
    scores, choosing = np.array([score for _, score in alone]), calibration.enough_to_choose(len(rows))
    proposer = Proposer(ensemble.members, ensemble.growth, attested, known, ensemble.words)
    scores[proposer.never_sure(rows)] = -np.inf
    unsure = np.flatnonzero(scores < np.log(calibration.SUREST if choosing else fitted.sure)).tolist()
    found = proposer.candidates([rows[number] for number in unsure])
    tables = [own.clues for own in found]
    right = [np.array([form in gold[number] for form in own.forms]) for number, own in zip(unsure, found, strict=True)]
    fitted = calibration.with_weights(fitted, tables, right)
    if choosing:
        changed = np.zeros(len(rows), bool)
        for number, own, shares in zip(unsure, found, clues.ranker(fitted.weights).probabilities(tables), strict=True):
            changed[number] = own.forms[np.argmax(shares)] != alone[number][0]
        fitted = replace(fitted, sure=calibration.threshold(scores, changed, _LEAST_SURE_FORM))
    hits = np.array([form in forms for (form, _), forms in zip(alone, gold, strict=True)])
    return calibration.with_confidence(fitted, scores, hits)


def fit_hyphenator(
    data: Dataset, options: Options, parent: HyphenationEnsemble | None, stage: Stage
) -> tuple[HyphenationEnsemble, Details]:
    """Train on `data.train`, from a parent's weights if there is one."""
    vocabulary = parent.members[0].vocabulary if parent else Vocabulary()
    vocabulary = vocabulary.grown("", (folded(row.lemma) for row in data.train))
    recipe = recipes.choose("hyphenation", Needs(), Amounts(len(data.train)), options.effort, options.settings, stage)
    recipe = replace(recipe, mirrored=0)
    words, answers = Words(data.train, vocabulary, recipe.hide), _sampled_answers(data.dev, max(_CHECKED_ROWS))
    asked = [row.lemma for row in answers]

    def accuracy(member: Member) -> float:
        return _percent_right(HyphenationEnsemble([member]).hyphenate(asked), answers)

    def trained(recipe: Recipe, options: Options, parents: Sequence[Member]) -> tuple[list[Member], Details]:
        letters = round_up(len(vocabulary.letters) + FIRST_LETTER, 128)
        config = Config("hyphenation", letters, recipe.hidden, recipe.embedding)
        members = _untrained(vocabulary, config, recipe, options.seed, parents)
        arrays, lengths = [words.arrays] * len(members), (words.source.length, words.source.length)
        return _trained(members, arrays, lengths, accuracy if answers else None, recipe, data, options)

    members, details = trained(recipe, options, parent.members if parent else [])
    sure, choosing = calibration.untested(len(data.train)).sure, calibration.enough_to_choose(len(asked))
    if sure > 1 and not choosing:  # no first pass would ever be trusted
        return HyphenationEnsemble(members, sure=sure), details
    brief = replace(options, checkpoint=None, progress=lambda _, *done: options.progress("The first pass", *done))
    earlier = [parent.first_pass] if parent and parent.first_pass else []
    (first_pass,), _ = trained(recipes.for_first_pass(recipe), brief, earlier)
    if choosing:
        forms, chances = zip(*HyphenationEnsemble([first_pass]).predict(asked), strict=True)
        changed = np.array(forms) != np.array(HyphenationEnsemble(members).hyphenate(asked))
        sure = calibration.threshold(np.log(chances), changed, _LEAST_SURE_BREAKS)
    return HyphenationEnsemble(members, first_pass, sure), details

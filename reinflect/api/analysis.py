"""From a form to its lemmas and tags, and from a lemma to its part of speech."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from heapq import nlargest

from reinflect.api import statistics
from reinflect.api.answers import Analysis
from reinflect.api.inflection import Inflector, Query
from reinflect.api.profile import Profile
from reinflect.api.slots import Bundle, Slots, part_of
from reinflect.api.words import Lemma, Spelling, check_length, recase
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import nfc

_PROPOSALS = 40  # for each form, the number of readings that are generated back
_PREFIXED_SHARE = 0.3  # of the best exact reading
_REPEAT_SHARE = 0.25  # slots of one form are far from equally common, so each further one of a lemma counts for less
_TIE = 0.02  # the log score that one place in the table outweighs when a lemma's slots are put in order
_RULE_WEIGHT = 0.5  # the rule and the lemma's letters both speak for its ending, so the rule does not count in full


def learn(profile: Profile, rows: Sequence[Row]) -> dict[str, str]:
    """The statistics of one language's rows."""
    slots = Slots(profile.slots or [row.tags for row in rows], profile.hints, profile.closed)
    plain = Spelling(profile).plain
    return statistics.count(
        Row(nfc(plain(lemma)), nfc(plain(form)), slots.resolve(tags).slot) for lemma, form, tags in rows
    )


class Analyzer:
    """Proposes readings by edit rules, keeps those that give the form back, and ranks them by Bayes' rule."""

    def __init__(self, inflector: Inflector, stored: Mapping[str, str] | None) -> None:
        self._inflector = inflector
        self._stored = stored or learn(Profile(capitals=inflector.profile.capitals), inflector.training_rows)

    @cached_property
    def _rules(self) -> statistics.Rules:
        return statistics.Rules(self._stored)

    @cached_property
    def _part_totals(self) -> Counter[str]:
        """Rows by part of speech. A slot's prior is its share of these, so a part gains nothing by large tables."""
        totals: Counter[str] = Counter()
        for slot, total in self._rules.totals.items():
            totals[part_of(slot)] += total
        return totals

    @cached_property
    def _shapes(self) -> dict[str, statistics.Shapes]:
        return statistics.read_shapes(self._stored)

    @cached_property
    def _listed_forms(self) -> dict[str, list[tuple[str, Bundle]]]:
        """The readings of each listed form, with or without the prefix of its slot."""
        inflector = self._inflector
        built_on = defaultdict(list)
        for slot, (prefix, base) in inflector.profile.built.items():
            built_on[base].append((prefix, slot))
        found = defaultdict(list)
        for listing, _ in inflector.lists:
            for lemma, cells in listing.items():
                for tags, forms in cells.items():
                    name, hint = Bundle(tags) if tags in built_on else inflector.slots.resolve(tags)
                    for form in forms:
                        bare = self._key(form).removeprefix(inflector.profile.built.get(name, [""])[0])
                        for prefix, slot in [("", name), *built_on.get(name, ())]:
                            found[prefix + bare].append((lemma, Bundle(slot, hint)))
                        found[self._key(form)].append((lemma, Bundle(name, hint)))
        return dict(found)

    @cached_property
    def _listed_lemmas(self) -> dict[str, str]:
        """The part of speech of each lemma that is known to exist."""
        listings = [listing for listing, _ in reversed(self._inflector.lists)]
        parts = {lemma: part_of(tags) for listing in listings for lemma, cells in listing.items() for tags in cells}
        return parts | self._inflector.profile.parts

    def _key(self, form: str) -> str:
        return nfc(self._inflector.spelling.plain(form))

    def _log_prior(self, lemma: str, part: str) -> float:
        """Of the lemma among its part of speech. A listed lemma is a real word, however odd its letters."""
        shapes = self._shapes.get(part)
        by_letters = shapes.log_probability(lemma) if shapes else -4.0 * len(lemma)
        if self._listed_lemmas.get(lemma) == part:
            return max(by_letters, -math.log(len(self._listed_lemmas)))
        return by_letters

    def part(self, lemma: Lemma, parts: Iterable[str]) -> str:
        """The likeliest of `parts` for a lemma."""
        parts, word = list(parts), nfc(lemma.plain)
        if (listed := self._listed_lemmas.get(word)) in parts:
            return str(listed)
        if not (counted := [part for part in parts if part in self._shapes]):
            raise ReinflectError(
                f"The model cannot tell the part of speech of {lemma.typed!r}; give {' or '.join(parts)}."
            )
        return max(counted, key=lambda part: math.log(self._shapes[part].lemmas) + self._log_prior(word, part))

    def _propose(self, form: str) -> dict[tuple[str, Bundle], float]:
        """The likeliest readings before the network is asked, each with the log of its prior."""
        inflector, totals = self._inflector, self._rules.totals
        support: dict[tuple[str, Bundle], int] = defaultdict(int)
        for lemma, slot, times in self._rules.propose(form):
            support[lemma, Bundle(slot)] += times
        listed = [reading for reading in self._listed_forms.get(form, ()) if reading[1].slot in inflector.slots]
        support |= {reading: max(totals[reading[1].slot], 1) for reading in listed}
        priors = {
            (lemma, part): self._log_prior(lemma, part)
            for lemma, part in {(lemma, part_of(bundle.slot)) for lemma, bundle in support}
            if inflector.spelling.covers(lemma, part)
        }
        scores = {}
        for (lemma, bundle), times in support.items():
            if (prior := priors.get((lemma, part_of(bundle.slot)))) is not None:
                total = max(totals[bundle.slot], 1)
                share = total / max(self._part_totals[part_of(bundle.slot)], total)
                scores[lemma, bundle] = prior + math.log(share) + _RULE_WEIGHT * math.log(times / total)
        best = nlargest(_PROPOSALS, scores, key=scores.__getitem__)
        return {reading: scores[reading] for reading in (*best, *listed) if reading in scores}

    def analyze(self, forms: Sequence[str]) -> list[list[Analysis]]:
        inflector = self._inflector
        if not self._rules.totals and not self._listed_forms:
            raise ReinflectError(
                "This model holds neither training forms nor edit rules; `train` writes one that does."
            )
        typed = [inflector.spelling.tidy(" ".join(form.split())) for form in forms]
        for form in typed:
            check_length(form)
            if not form:
                raise ReinflectError("The form is empty.")
        keys = [self._key(form) for form in typed]
        prefixes = dict.fromkeys(prefix for slot, (prefix, base) in inflector.profile.built.items() if base == slot)
        trials = [
            (form, Query(Lemma(lemma, lemma), bundle), prior)
            for form in dict.fromkeys(prefix + key for key in keys for prefix in ("", *prefixes))
            for (lemma, bundle), prior in self._propose(form).items()
        ]
        found: dict[str, dict[tuple[str, str], Analysis]] = defaultdict(dict)
        failed = self._try(trials, found)
        self._try(  # a word may inflect so only with its gender, or whatever the hints are
            [
                (form, Query(lemma, Bundle(slot, hint)), prior - math.log(len(hints)))
                for form, (lemma, (slot, used)), prior in failed
                if not used and (hints := inflector.profile.hints.get(part_of(slot)))
                for hint in hints
            ],
            found,
        )
        readings = {form: self._spread(own) for form, own in found.items()}
        return [
            _ranked(readings.get(key, []), [one for prefix in prefixes for one in readings.get(prefix + key, ())], form)
            for key, form in zip(keys, typed, strict=True)
        ]

    def _spread(self, readings: Mapping[tuple[str, str], Analysis]) -> list[Analysis]:
        """Discount each lemma's further slots. Among slots that score alike, the table's first keeps its score."""
        places = {slot: place for place, slot in enumerate(self._inflector.profile.slots)}
        repeats: Counter[tuple[str, str]] = Counter()
        spread = []
        for lemma, slot in sorted(readings, key=lambda key: _TIE * places.get(key[1], 0) - readings[key].confidence):
            reading, word = readings[lemma, slot], (lemma, part_of(slot))
            spread.append(reading._replace(confidence=reading.confidence + repeats[word] * math.log(_REPEAT_SHARE)))
            repeats[word] += 1
        return spread

    def _try(
        self, trials: Sequence[tuple[str, Query, float]], found: dict[str, dict[tuple[str, str], Analysis]]
    ) -> list[tuple[str, Query, float]]:
        """Add the readings that give their form back to `found`, with a log score, and return the others."""
        failed = []
        for trial, answer in zip(trials, self._inflector.answer([query for _, query, _ in trials]), strict=True):
            form, (lemma, bundle), prior = trial
            if form not in map(self._key, (answer.form, *answer.variants * (answer.source != "network"))):
                failed.append(trial)
                continue
            reading = Analysis(lemma.plain, bundle.tags, prior + math.log(answer.confidence + 1e-30), answer.source)
            rival = found[form].setdefault((lemma.plain, bundle.slot), reading)
            found[form][lemma.plain, bundle.slot] = max(rival, reading, key=lambda analysis: analysis.confidence)
        return failed


def _ranked(exact: Collection[Analysis], prefixed: Iterable[Analysis], typed: str) -> list[Analysis]:
    """Log scores as shares. A reading that needs its slot's particle (`să poarte`) counts for a likely new lemma."""
    lemmas = {(reading.lemma, part_of(reading.tags)) for reading in exact}
    floor = max((reading.confidence for reading in exact), default=-math.inf) + math.log(_PREFIXED_SHARE)
    likely = [
        reading
        for reading in prefixed
        if reading.confidence > floor and (reading.lemma, part_of(reading.tags)) not in lemmas
    ]
    ranked = sorted([*exact, *likely], key=lambda reading: -reading.confidence)
    weights = [math.exp(reading.confidence - ranked[0].confidence) for reading in ranked]
    total = sum(weights)
    return [
        reading._replace(lemma=recase(reading.lemma, typed), confidence=weight / total)
        for reading, weight in zip(ranked, weights, strict=True)
    ]

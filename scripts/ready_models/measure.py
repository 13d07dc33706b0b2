"""The figures of a ready model, as Markdown tables."""

import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from time import perf_counter, process_time

import reinflect
from ready_models import peers, sources, treebanks
from ready_models.build import PLANS, with_dictionary
from ready_models.lexicon import Lexicon, tense
from ready_models.references import freeling, phrases
from reinflect.api.model import Model
from reinflect.catalog.readers import comma_below
from reinflect.core.files import cache_dir
from reinflect.core.rows import Row
from reinflect.dictionary.words import part_of

Item = tuple[str, str]  # lemma and slot
Gold = Mapping[Item, set[str]]
SECTIONS = ("text", "phrases", "syllables", "tables", "forms")
PEER_SECTIONS = ("peers", "verbecc")
_ANALYSED = 500  # forms drawn for each row of the table
_FREQUENT = 300  # verbs
_PARTS = {"V": "verbs", "N": "nouns", "ADJ": "adjectives"}


def report(code: str, path: Path, part: str, sections: Sequence[str]) -> Iterator[str]:
    model = reinflect.load(path)
    entries = list(model.dictionary.paradigms())
    sizes = (f"{len({entry.lemma for entry in entries if entry.pos == pos}):,} {name}" for pos, name in _PARTS.items())
    yield f"## {code}, {part} part\n\n{path.stat().st_size / 1e6:.1f} MB; {', '.join(sizes)}"
    verbs = [entry.lemma for entry in sorted(entries, key=lambda entry: -entry.frequency) if entry.pos == "V"]
    if "text" in sections:
        rows = ([name, _share(right)] for name, right in treebanks.outcomes(model, code))
        yield _table(("Running text", "Tokens right"), rows)
    if "phrases" in sections:
        yield _table(("Model-labelled", "Right"), _phrases(model, code, part))
    if "syllables" in sections:
        yield _table(("Syllables", "Words right"), _syllables(model, code, part))
    if "tables" in sections:
        yield _table(("Whole table of a known verb", "Cells", "Milliseconds"), _table_times(model, verbs[:_FREQUENT]))
    if "verbecc" in sections:
        yield from _against_verbecc(model, code, verbs[:_FREQUENT])
    if "forms" in sections or "peers" in sections:
        yield from _against_references(model, code, part, sections)


def _against_references(model: Model, code: str, part: str, sections: Sequence[str]) -> Iterator[str]:
    """Unseen lemmas are answered by a model whose dictionary, like its network, has only the training words."""
    lexicon = PLANS[code].lexicon()
    seen = {(entry.lemma, entry.pos) for entry in lexicon.trained}
    rows = freeling(part) if code == "spa" else sources.task_rows("romanian/verbs", part)
    independent = _gold(rows)
    rows += [row for entry in lexicon.held_out for row in lexicon.learned_rows(entry)]
    unseen = [row for row in rows if (row.lemma, part_of(row.tags)) not in seen]
    if "forms" in sections:
        yield _table(("Forms right, as shipped", "All", "In the dictionary", "Not in it"), _forms(model, independent))
        blind = with_dictionary(model.system, lexicon, lexicon.trained)
        yield _table(
            ("Forms of unseen lemmas", "Right", "Of those not refused"), _unseen_forms(blind, lexicon, _gold(unseen))
        )
        head = ("Analysis of unseen lemmas", "First", "Top 3", "First, form not listed", "Top 3, form not listed")
        yield _table(head, _analyses(blind, unseen))
    if "peers" in sections:
        head = ("Conjugator", "All", "In our dictionary", "Not in it", "Verbs failed", "Forms a second")
        yield _table(head, _peers(model, code, independent))


def _gold(rows: Iterable[Row]) -> Gold:
    gold: dict[Item, set[str]] = defaultdict(set)
    for lemma, form, slot in rows:
        gold[lemma, slot].add(form)
    return dict(gold)


def _forms(model: Model, gold: Gold) -> Iterator[list[str]]:
    right = {item: answer.form in gold[item] for item, answer in zip(gold, model.inflect_many(gold), strict=True)}
    for pos, label in _PARTS.items():
        if own := {item: right[item] for item in right if part_of(item[1]) == pos}:
            yield [label, *_by_listing(model, own)]


def _unseen_forms(model: Model, lexicon: Lexicon, gold: Gold) -> Iterator[list[str]]:
    def shares(own: Gold, known: Sequence[Row] = ()) -> list[str]:
        answers = dict(zip(own, model.inflect_many(own, known=known), strict=True))
        answered = [item for item in own if not answers[item].error]
        return [_share(answers[item].form in own[item] for item in items) for items in (own, answered)]

    for pos, label in _PARTS.items():
        yield [label, *shares({item: forms for item, forms in gold.items() if part_of(item[1]) == pos})]
    hinted = _gold(
        row._replace(tags=f"{row.tags};{entry.gender}")
        for entry in lexicon.held_out
        if entry.gender
        for row in lexicon.learned_rows(entry)
    )
    if hinted:
        yield ["nouns, gender given", *shares(hinted)]
    first, *later = tense("V;IND;PRS;{}")
    others = {(lemma, slot): forms for (lemma, slot), forms in gold.items() if slot in later and (lemma, first) in gold}
    known = [Row(lemma, min(forms), slot) for (lemma, slot), forms in gold.items() if slot == first]
    yield ["the present but for 1;SG", *shares(others)]
    yield ["the same, 1;SG given", *shares(others, known)]


def _phrases(model: Model, code: str, part: str) -> Iterator[list[str]]:
    items = phrases(code, part)
    answers = model.inflect_many(row for _, row in items)
    right = [answer.form in row.form.split("/") for answer, (_, row) in zip(answers, items, strict=True)]
    for kind in dict.fromkeys(kind for kind, _ in items):
        yield [kind, _share(own for own, (other, _) in zip(right, items, strict=True) if other == kind)]
    yield ["all", _share(right)]
    for own, answer, (_, row) in zip(right, answers, items, strict=True):
        if not own:
            yield [f"missed: {row.form}", f"{answer.form or answer.error} ({answer.confidence:.2f})"]


def _table_times(model: Model, verbs: Sequence[str]) -> Iterator[list[str]]:
    """Processor time, with each verb asked for the first time."""
    reflexive = model.inflector.grammar.rules.reflexives[0].citation
    for label, citation in (("plain", "{}"), ("reflexive", reflexive)):
        first, *others = map(citation.format, verbs)
        cells = len(model.table(first, "V"))
        start = process_time()
        for lemma in others:
            model.table(lemma, "V")
        yield [label, str(cells), f"{1000 * (process_time() - start) / len(others):.2f}"]


def _analyses(model: Model, rows: Sequence[Row]) -> Iterator[list[str]]:
    """Any slot that the form fills in its table is right. A form that is listed as another word's gets no guesses."""
    readings: dict[tuple[str, str], set[Item]] = defaultdict(set)
    for lemma, form, slot in rows:
        readings[lemma, form].add((lemma, slot))
    for part, label in {"": "all forms", **_PARTS}.items():
        own = [row for row in rows if part in ("", part_of(row.tags))]
        drawn = random.Random(1).sample(own, min(len(own), _ANALYSED))
        everything, unlisted = [], []
        for row, found in zip(drawn, model.analyze_many(row.form for row in drawn), strict=True):
            right = [(one.lemma, _slot(model, one.tags)) in readings[row.lemma, row.form] for one in found[:3]]
            everything.append(right)
            if not found or found[0].source != "dictionary":
                unlisted.append(right)
        yield [
            label,
            *(_share(any(right[:top]) for right in side) for side in (everything, unlisted) for top in (1, 3)),
        ]


def _syllables(model: Model, code: str, part: str) -> Iterator[list[str]]:
    task = {"spa": "spanish", "ron": "romanian"}[code] + "/hyphenation"
    rows = sources.task_rows(task, part)
    pieces = model.hyphenate_many(row.lemma for row in rows)
    yield [task, _share("-".join(found) == row.form for row, found in zip(rows, pieces, strict=True))]


def _slot(model: Model, tags: str) -> str:
    """Without a gender hint."""
    return model.inflector.slots.resolve(tags).slot if part_of(tags) == "N" else tags


def _peers(model: Model, code: str, gold: Gold) -> Iterator[list[str]]:
    slots = [slot for template, *_ in peers.TENSES[code] for slot in tense(template)]
    verbs = sorted({lemma for lemma, _ in gold if all((lemma, slot) in gold for slot in slots)})
    items = [(lemma, slot) for lemma in verbs for slot in slots]
    model.inflect_many(items[:: len(slots)])  # loads the network
    start = perf_counter()
    answers = model.inflect_many(items)
    seconds = perf_counter() - start
    results = {
        "reinflect": (
            {item: answer.form for item, answer in zip(items, answers, strict=True) if not answer.error},
            seconds,
        )
    }
    results |= {peer: _ask(peer, code, verbs, peers.TENSES[code]) for peer in peers.REQUIREMENTS}
    for name, (forms, seconds) in results.items():
        failed = len(verbs) - len({lemma for lemma, _ in forms})
        right = {item: forms.get(item) in gold[item] for item in items}
        yield [
            name,
            *_by_listing(model, right),
            f"{failed} of {len(verbs):,}",
            f"{round(len(forms) / seconds, -2):,.0f}",
        ]


def _against_verbecc(model: Model, code: str, verbs: Sequence[str]) -> Iterator[str]:
    """With the first disagreement of each verb that has one. verbecc has no Romanian reflexives."""
    asked = {"compound tenses": (verbs, peers.COMPOUND_TENSES[code])}
    if code == "spa":
        asked["reflexives"] = [f"{verb}se" for verb in verbs], peers.TENSES[code] + peers.COMPOUND_TENSES[code]
    for label, (lemmas, tenses) in asked.items():
        theirs, _ = _ask("verbecc", code, lemmas, tenses)
        ours = dict(zip(theirs, model.inflect_many(theirs), strict=True))
        same = {item: theirs[item] in (answer.form, *answer.variants) for item, answer in ours.items()}
        wrong = {item[0]: [theirs[item], ours[item].form or "—"] for item in reversed(same) if not same[item]}
        failed = set(lemmas) - {lemma for lemma, _ in theirs}
        rows = [["cells alike", _share(same.values()), ""], ["verbs failed", " ".join(sorted(failed)), ""]]
        yield _table((label, "verbecc", "reinflect"), [*rows, *([lemma, *forms] for lemma, forms in wrong.items())])


def _ask(peer: str, code: str, verbs: Sequence[str], tenses: Sequence[Sequence[str]]) -> tuple[dict[Item, str], float]:
    """A peer's forms, and the seconds that they took."""
    with tempfile.TemporaryDirectory() as folder:  # verbecc leaves a log file where it runs
        command = [_environment(peer), "-P", peers.__file__, peer, code]
        question = json.dumps([verbs, tenses])
        done = subprocess.run(command, input=question, capture_output=True, text=True, cwd=folder, check=True)
    result = json.loads(done.stdout.splitlines()[-1])
    slots = [slot for template, *_ in tenses for slot in tense(template)]
    cells = ((lemma, *cell) for lemma, forms in result["forms"].items() for cell in zip(slots, forms, strict=True))
    return {(lemma, slot): comma_below(form) for lemma, slot, form in cells}, result["seconds"]


def _environment(peer: str) -> Path:
    """The peer's own Python, installed on first use."""
    folder = cache_dir() / "ready" / peer
    python = folder / "bin" / "python"
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for requirements in peers.REQUIREMENTS[peer]:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        (folder / "installed").touch()
    return python


def _by_listing(model: Model, right: Mapping[Item, bool]) -> list[str]:
    """The share right of all, of the lemmas in the dictionary, and of the others."""
    parts = {lemma: {entry.pos for entry in model.lookup(lemma)} for lemma in {lemma for lemma, _ in right}}
    listed = {(lemma, slot): part_of(slot) in parts[lemma] for lemma, slot in right}
    sides = ([right[item] for item in right if listed[item] == wanted] for wanted in (True, False))
    return [_share(right.values()), *map(_share, sides)]


def _share(outcomes: Iterable[bool]) -> str:
    counted = list(outcomes)
    return f"{100 * sum(counted) / len(counted):.2f} ({len(counted):,})" if counted else ""


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))

"""The figures of a ready model, as Markdown tables."""

import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from time import perf_counter

import reinflect
from ready_models import peers
from ready_models.build import PLANS
from ready_models.lexicon import Lexicon, tense
from ready_models.references import freeling, task_rows
from reinflect.api.model import Model
from reinflect.api.slots import part_of
from reinflect.catalog.readers import comma_below
from reinflect.core.rows import Row

Item = tuple[str, str]  # lemma and slot
_ANALYSED = 500  # forms drawn for each row of the table
_PARTS = {"V": "verbs", "N": "nouns", "ADJ": "adjectives"}


def report(code: str, path: Path, part: str, with_peers: bool) -> str:
    model, lexicon = reinflect.load(path), PLANS[code].lexicon()
    seen = {(entry.lemma, entry.part) for entry in lexicon.entries}
    rows = freeling(part) if code == "spa" else task_rows("romanian/verbs", part)
    rows += [row for entry in lexicon.held_out for row in lexicon.rows(entry)]
    gold: dict[Item, set[str]] = defaultdict(set)
    for lemma, form, slot in rows:
        gold[lemma, slot].add(form)
    unseen = [row for row in rows if (row.lemma, part_of(row.tags)) not in seen]
    tables = [
        _table(("Forms right", "All", "Seen lemmas", "Unseen lemmas"), _forms(model, lexicon, gold, seen)),
        _table(("Analysis of unseen lemmas", "Top 3", "First", "Top 3, one reading"), _analyses(model, unseen)),
        _table(("Syllables", "Words right"), _syllables(model, code, part)),
    ]
    if with_peers:
        head = ("Conjugator", "All", "Seen lemmas", "Unseen lemmas", "Verbs failed", "Forms a second")
        tables.append(_table(head, _peers(model, code, gold, seen)))
    exceptions = model.profile.exceptions
    facts = (
        f"{path.stat().st_size / 1e6:.1f} MB; {sum(map(len, exceptions.values())):,} exceptions in {len(exceptions):,} "
        f"lemmas; {len(model.profile.syllables):,} syllable exceptions; trained on "
        + ", ".join(f"{sum(own == key for _, own in seen):,} {name}" for key, name in _PARTS.items())
    )
    return "\n\n".join([f"## {code}, {part} part", facts, *tables]) + "\n"


def _forms(model: Model, lexicon: Lexicon, gold: Mapping[Item, set[str]], seen: set[Item]) -> Iterator[list[str]]:
    right = _right(model, gold)
    for label, parts in (("verbs", "V"), ("nouns", "N"), ("adjectives", "ADJ"), ("nouns and adjectives", "N ADJ")):
        yield [label, *_by_sight({item: right[item] for item in right if part_of(item[1]) in parts.split()}, seen)]
    hinted: dict[Item, set[str]] = defaultdict(set)
    for entry in lexicon.held_out:
        for lemma, form, slot in lexicon.rows(entry) if entry.hint else ():
            hinted[lemma, f"{slot};{entry.hint}"].add(form)
    if hinted:
        yield ["nouns, gender given", *_by_sight(_right(model, hinted), seen)]
    first = "V;IND;PRS;1;SG"
    verbs = {item: forms for item, forms in gold.items() if (item[0], "V") not in seen and (item[0], first) in gold}
    others = {(lemma, slot): forms for (lemma, slot), forms in verbs.items() if slot in tense("V;IND;PRS;{}")[1:]}
    known = [Row(lemma, min(forms), slot) for (lemma, slot), forms in verbs.items() if slot == first]
    yield ["the present but for 1;SG", *_by_sight({item: right[item] for item in others}, seen)]
    yield ["the same, 1;SG given", *_by_sight(_right(model, others, known), seen)]


def _right(model: Model, gold: Mapping[Item, set[str]], known: Sequence[Row] = ()) -> dict[Item, bool]:
    """Whether the model's first form is one of the gold forms."""
    answers = model.inflect_many(gold, known=known)
    return {item: answer.form in gold[item] for item, answer in zip(gold, answers, strict=True)}


def _analyses(model: Model, rows: Sequence[Row]) -> Iterator[list[str]]:
    """A form may fill several cells of its table. The last column asks for the one cell that was drawn."""
    readings: dict[tuple[str, str], set[Item]] = defaultdict(set)
    for lemma, form, slot in rows:
        readings[lemma, form].add((lemma, slot))
    for part, label in {"": "all forms", **_PARTS}.items():
        own = [row for row in rows if part in ("", part_of(row.tags))]
        drawn = random.Random(1).sample(own, min(len(own), _ANALYSED))
        found = [
            [(analysis.lemma, model.inflector.slots.resolve(analysis.tags).slot) for analysis in analyses[:3]]
            for analyses in model.analyze_many(row.form for row in drawn)
        ]
        pairs = list(zip(drawn, found, strict=True))
        yield [
            label,
            *(_share(bool(readings[row.lemma, row.form] & set(top[:count])) for row, top in pairs) for count in (3, 1)),
            _share((row.lemma, row.tags) in top for row, top in pairs),
        ]


def _syllables(model: Model, code: str, part: str) -> Iterator[list[str]]:
    task = {"spa": "spanish", "ron": "romanian"}[code] + "/hyphenation"
    rows = task_rows(task, part)
    pieces = model.hyphenate_many(row.lemma for row in rows)
    yield [task, _share("-".join(found) == row.form for row, found in zip(rows, pieces, strict=True))]


def _peers(model: Model, code: str, gold: Mapping[Item, set[str]], seen: set[Item]) -> Iterator[list[str]]:
    slots = [slot for template, *_ in peers.TENSES[code] for slot in tense(template)]
    verbs = sorted({lemma for lemma, _ in gold if all((lemma, slot) in gold for slot in slots)})
    items = [(lemma, slot) for lemma in verbs for slot in slots]
    start = perf_counter()
    answers = model.inflect_many(items)
    seconds = perf_counter() - start
    results = {"reinflect": ({(answer.lemma, answer.tags): answer.form for answer in answers}, seconds)}
    for peer in peers.REQUIREMENTS:
        with tempfile.TemporaryDirectory() as folder:  # verbecc leaves a log file where it runs
            command = [_environment(peer), "-P", peers.__file__, peer, code]
            done = subprocess.run(
                command, input=json.dumps(verbs), capture_output=True, text=True, cwd=folder, check=True
            )
        result = json.loads(done.stdout.splitlines()[-1])
        cells = ((lemma, *cell) for lemma, forms in result["forms"].items() for cell in zip(slots, forms, strict=True))
        results[peer] = {(lemma, slot): comma_below(form) for lemma, slot, form in cells}, result["seconds"]
    for name, (forms, seconds) in results.items():
        failed = len(verbs) - len({lemma for lemma, _ in forms})
        right = {item: forms.get(item) in gold[item] for item in items}
        yield [name, *_by_sight(right, seen), f"{failed} of {len(verbs):,}", f"{round(len(forms) / seconds, -2):,.0f}"]


def _environment(peer: str) -> Path:
    """The peer's own Python, installed on first use."""
    folder = Path(__file__).parents[2] / f".venv-{peer}"
    python = folder / "bin" / "python"
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for requirements in peers.REQUIREMENTS[peer]:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        (folder / "installed").touch()
    return python


def _by_sight(right: Mapping[Item, bool], seen: set[Item]) -> list[str]:
    was_seen = {(lemma, slot): (lemma, part_of(slot)) in seen for lemma, slot in right}
    parts = ([right[item] for item in right if was_seen[item] == wanted] for wanted in (True, False))
    return [_share(right.values()), *map(_share, parts)]


def _share(outcomes: Iterable[bool]) -> str:
    counted = list(outcomes)
    return f"{100 * sum(counted) / len(counted):.2f} ({len(counted):,})" if counted else ""


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))

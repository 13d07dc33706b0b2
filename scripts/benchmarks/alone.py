"""The sections that need no peer."""

import tempfile
from pathlib import Path

from benchmarks.bench import COST, REINFLECT, Bench, call, measure, median_run, show
from reinflect.core.rows import MAX_LENGTH
from reinflect.formats.reading import read
from reinflect.formats.writing import write_rows


def train(bench: Bench) -> None:
    """`reinflect train` at each of --rows, compilation included."""
    rows = []
    for size in bench.options.rows:
        with tempfile.TemporaryDirectory() as empty:
            cost = bench.train(bench.sample(size, "train"), Path(empty, "model.safetensors"), cache=Path(empty))
        rows.append([f"{size:,}", *cost.cells()])
    show(f"Training on {bench.task}, empty cache", ["Rows", *COST], rows)


def predict(bench: Bench) -> None:
    """`reinflect predict` and `inflect_many` at each of --items, on made-up tables, and with one very long word."""
    model, rows = bench.model(), []

    def row(label: str, size: int, path: Path) -> list[str]:
        command = bench.predict_command(model, path)
        with tempfile.TemporaryDirectory() as folder:
            first = measure(*command, cache=Path(folder))
            cost = median_run(bench.repeats(size), *command, cache=Path(folder))
        return [label, f"{first.seconds:.2f}", *cost.cells(), f"{1 / call('inflect_many', model, path):,.0f}"]

    for size in bench.options.items:
        rows.append(row(f"{size:,}", size, bench.sample(size)))
    most = max(bench.options.items)
    rows.append(row(f"{most:,}, in made-up tables", most, bench.tables(most)))
    first, *rest = read(bench.sample(1000))
    long_word = first._replace(lemma=(first.lemma * MAX_LENGTH)[-200:])
    write_rows(bench.folder / "long-word.tsv", [long_word, *rest], force=True)
    rows.append(row("1,000, one of 200 letters", 1000, bench.folder / "long-word.tsv"))
    show(f"Predicting {bench.task}", ["Forms", "Seconds, empty cache", *COST, "Python, forms a second"], rows)


def latency(bench: Bench) -> None:
    """Commands that answer one question, and warm Python calls."""
    model, example = bench.model(), read(bench.split("test"))[0]  # a training form would need no network
    commands = {
        "--help": ["--help"],
        "tasks list": ["tasks", "list"],
        "inflect, one form": ["inflect", model, example.lemma, example.tags],
        "inflect, a table": ["inflect", model, example.lemma],
        "analyze": ["analyze", model, example.form],
    }
    rows = []
    for label, command in commands.items():
        measure(REINFLECT, *command)  # fills the cache
        rows.append([label, *median_run(bench.options.repeats, REINFLECT, *command).cells()])
    show("One answer from the command line", ["Command", *COST], rows)
    calls = call("single", model, bench.split("test"))
    show("One warm Python call", ["Call", "Milliseconds"], [[name, f"{1000 * s:.2f}"] for name, s in calls.items()])


def hyphenate(bench: Bench) -> None:
    """`reinflect hyphenate` and `hyphenate_many` at each of --items, beside pyphen."""
    bench = Bench(bench.options, hyphenation=True)
    model, rows = bench.model(), []
    for size in bench.options.items:
        words = bench.sample(size, columns=["lemma"])
        measure(REINFLECT, "hyphenate", model, stdin=words)  # fills the cache
        cost = median_run(bench.repeats(size), REINFLECT, "hyphenate", model, stdin=words)
        ours, theirs = call("hyphenate_many", model, words, bench.options.pyphen)
        speeds = [f"{size / ours:,.0f}", f"{size / theirs:,.0f}", f"{theirs / ours:.2f}"]
        rows.append([f"{size:,}", *cost.cells(), *speeds])
    show(f"Hyphenating {bench.task}", ["Words", *COST, "Python, words a second", "pyphen", "Ratio"], rows)


def score(bench: Bench) -> None:
    """`reinflect evaluate` and `evaluate` at each of --scored, with every tenth form wrong."""
    rows = []
    for size in bench.options.scored:
        gold, predicted = bench.sample(size), bench.folder / "scored.tsv"
        with gold.open(encoding="utf-8") as lines, predicted.open("w", encoding="utf-8") as guesses:
            guesses.writelines(line if n % 10 else line.replace("\t", "\tx", 1) for n, line in enumerate(lines))
        cost = median_run(bench.repeats(size), REINFLECT, "evaluate", gold, predicted, "--json")
        rows.append([f"{size:,}", *cost.cells(), f"{call('evaluate', gold, predicted):.3f}"])
    show("Scoring", ["Rows", *COST, "Python, seconds"], rows)

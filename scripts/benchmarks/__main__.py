"""Time reinflect, alone and beside Yoyodyne, and print Markdown tables."""

import argparse
import os
import sys
from pathlib import Path

from benchmarks import accelerator, alone, dictionary, peer
from benchmarks.bench import Bench
from reinflect import __version__
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.hardware import describe

ROOT = Path(__file__).parents[2]
ALONE = {
    "train": alone.train,
    "predict": alone.predict,
    "latency": alone.latency,
    "hyphenate": alone.hyphenate,
    "score": alone.score,
    "dictionary": dictionary.dictionary,
}
SECTIONS = ALONE | {
    "build": dictionary.build,
    "accelerator": accelerator.check,
    "peer-train": peer.train,
    "race": peer.race,
    "peer-predict": peer.predict,
}


def parser() -> argparse.ArgumentParser:
    sections = "\n".join(f"  {name:14}{section.__doc__}" for name, section in SECTIONS.items())
    options = argparse.ArgumentParser(
        "scripts/benchmark",
        description=__doc__,
        epilog=f"sections (with none named: {', '.join(ALONE)}):\n{sections}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )

    def add(name: str, default: object, text: str, **more: object) -> None:
        shown = " ".join(map(str, default)) if isinstance(default, list) else default
        options.add_argument(name, default=default, help=text + (f" [{shown}]" if shown else ""), **more)

    numbers = {"type": int, "nargs": "+", "metavar": "N"}
    options.add_argument("sections", nargs="*", metavar="SECTION")
    add("--task", "conll2017/spanish/high", "the inflection task")
    add("--hyphenation-task", "romanian/hyphenation", "the hyphenation task", metavar="TASK")
    add("--pyphen", "ro_RO", "pyphen's dictionary for that task", metavar="NAME")
    add("--model", None, "a model of the task to predict with, instead of training one")
    add("--hyphenator", None, "the same for the hyphenation task", metavar="MODEL")
    add("--set", [], "a setting for reinflect's trainings", action="append", metavar="KEY=VALUE")
    add("--pin", None, "the processor numbers to run everything on (Linux)", **numbers)
    add("--rows", [100, 10_000, 100_000], "training sizes", **numbers)
    add("--items", [1, 1_000, 100_000], "prediction sizes", **numbers)
    add("--scored", [1, 1_000, 100_000, 1_000_000], "scoring sizes", **numbers)
    add("--repeats", 3, "runs of each short command; the median counts", type=int, metavar="N")
    add("--steps", [50, 100, 150, 200, 300, 400, 600, 800, 1200, 1600, 2400, 3200, 4800], "lengths to race", **numbers)
    add("--members", [1, 16, 128], "how many train together on an accelerator", **numbers)
    add("--timed-steps", 400, "the steps that each of those takes", type=int, metavar="N")
    add("--peer", ROOT / ".venv-yoyodyne/bin/yoyodyne", "Yoyodyne's command", type=Path, metavar="FILE")
    add("--peer-minutes", 12.0, "Yoyodyne's training time, for each batch size", type=float, metavar="M")
    add("--peer-train-batch", [32], "its training batch sizes to try", **numbers)
    add("--peer-predict-batch", [64, 256, 1024], "its prediction batch sizes to try", **numbers)
    add("--work", ROOT / "build/benchmark", "where data and models stay between sections", type=Path, metavar="DIR")
    return options


def main() -> None:
    arguments = parser().parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            raise ReinflectError(f"Unknown section {name!r}.{suggest(name, SECTIONS)} Known: {', '.join(SECTIONS)}.")
    if arguments.pin:
        os.sched_setaffinity(0, arguments.pin)  # every child inherits it
    machine = describe()
    cores = len(arguments.pin) if arguments.pin else machine["cores"]
    print(f"reinflect {__version__} on {machine['processor']}; cores used: {cores}; load: {os.getloadavg()[0]:.1f}\n")
    for name in arguments.sections or ALONE:
        SECTIONS[name](Bench(arguments))


if __name__ == "__main__":
    try:
        main()
    except ReinflectError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

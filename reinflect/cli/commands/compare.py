"""`reinflect compare`."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, LemmaColumn
from reinflect.cli.scores import Hyphenation, counted
from reinflect.core.columns import aligned
from reinflect.core.errors import ReinflectError
from reinflect.evaluation.scores import LEVEL

if TYPE_CHECKING:
    from reinflect.evaluation.significance import FileComparison
    from reinflect.reports.differences import Difference

log = logging.getLogger(__name__)


def compare(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="RUNS... | GOLD PREDICTED PREDICTED",
            help="Folders of runs, the first being the baseline; or a gold file and two files of predictions.",
        ),
    ],
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="The system of the first folder to set the others against.")
    ] = None,
    dev: Annotated[bool, typer.Option("--dev", help="Compare runs on dev, with every setting of a grid.")] = False,
    show: Annotated[int, typer.Option(metavar="N", min=0, help="How many languages or differing items to list.")] = 20,
    hyphenation: Hyphenation = False,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    lemma_column: LemmaColumn = None,
) -> None:
    """Test whether systems differ: folders of runs over languages, seeds and lemmas, or two files over lemmas."""
    if any(Path(path).is_dir() for path in paths):
        from reinflect.reports import comparison

        if hyphenation or lemma_column:
            raise ReinflectError("--hyphenation and --lemma-column go with files, not with folders of runs.")
        runs = comparison.compare(*paths, baseline=baseline, dev=dev)
        if as_json:
            print(json.dumps(runs, ensure_ascii=False, indent=1))
        elif len(runs["comparisons"]) == 1:
            _print_difference(runs, show)
        else:
            _print_differences(runs["comparisons"])
        return

    from reinflect.evaluation.significance import compare_files

    if len(paths) != 3 or baseline or dev:
        raise ReinflectError(
            f"{paths[0]} is not a folder of runs. Files are compared as GOLD PREDICTED PREDICTED, "
            "without --baseline or --dev."
        )
    if paths.count("-") > 1:
        raise ReinflectError("Only one of the files can be standard input.")
    gold, first, second = paths
    files = compare_files(gold, first, second, hyphenation=hyphenation, encoding=encoding, lemma_column=lemma_column)
    if as_json:
        print(json.dumps(files, ensure_ascii=False, indent=1))
    else:
        _print_files(files, first, second, show)
    log.info(
        "This tests two trained models, and cannot tell a better system from a luckier seed. Compare runs for that."
    )


def _verdict(found: "Difference") -> str:
    if not found["conclusive"]:
        return "inconclusive"
    return "significant" if found["significant"] else "not significant"


def _print_difference(found: "Difference", show: int) -> None:
    low, high = found["interval"]
    seeds = " and ".join(map(str, dict.fromkeys(found["seeds"])))
    extent = f"{counted(found['languages'], 'language')} and {seeds} {'seed' if seeds == '1' else 'seeds'} each"
    verdict = f"{_verdict(found)} at {LEVEL}" if found["conclusive"] else _verdict(found)
    print(f"First       {found['first_accuracy']:6.2f}  {found['first']}")
    print(f"Second      {found['second_accuracy']:6.2f}  {found['second']}")
    print(f"Difference  {found['difference']:+z6.2f}  95% interval {low:+z.2f} to {high:+z.2f}, on {found['split']}")
    print(f"p-value     {found['p_value']:6.4f}  {verdict}, over {extent}")
    if found["p_value_these_languages"] is not None:
        print(f"            {found['p_value_these_languages']:6.4f}  for these languages alone, over seeds and lemmas")
    if found["languages"] > 1:
        wins = counted(found["wins"], "language")
        print(f"\nThe second wins in {wins}, loses in {found['losses']:,} and ties in {found['ties']:,}.")
        rows = [
            [
                row["language"],
                f"{row['first_accuracy']:.2f}",
                f"{row['second_accuracy']:.2f}",
                f"{row['difference']:+z.2f}",
            ]
            for row in found["by_language"]
        ]
        if len(rows) > show:  # the largest wins and the largest losses
            rows = [*rows[: show - show // 2], ["...", "", "", ""], *rows[len(rows) - show // 2 :]]
        if show:
            print(aligned([["language", "first", "second", "difference"], *rows]))
        if found["languages"] > show:
            print(f"{found['languages'] - show:,} more; --show N or --json lists them.")
    if found["caveats"]:
        print("", *found["caveats"], sep="\n")


def _print_differences(comparisons: Sequence["Difference"]) -> None:
    rows = [["First", "Second", "first", "second", "difference", "95% interval", "p", "Holm", "wins-losses", ""]]
    for found in comparisons:
        rows.append([found["first"], found["second"], f"{found['first_accuracy']:.2f}"])
        rows[-1] += [f"{found['second_accuracy']:.2f}", f"{found['difference']:+z.2f}"]
        low, high = found["interval"]
        rows[-1] += [f"{low:+z.2f} to {high:+z.2f}", f"{found['p_value']:.4f}"]
        rows[-1] += [f"{found['p_value_holm']:.4f}", f"{found['wins']}-{found['losses']}", _verdict(found)]
    print(aligned(rows, left=2))
    splits = " and ".join(dict.fromkeys(found["split"] for found in comparisons))
    print(
        f"\nAccuracy on {splits}. Wins and losses are the second's, by language. "
        f"The verdict at {LEVEL} has Holm's correction for {len(comparisons)} comparisons."
    )
    for caveat in dict.fromkeys(caveat for found in comparisons for caveat in found["caveats"]):
        print(caveat)


def _print_files(found: "FileComparison", first: str, second: str, show: int) -> None:
    low, high = found["interval"]
    verdict = "significant" if found["p_value"] < LEVEL else "not significant"
    right = Counter(difference["right"] for difference in found["differences"])
    print(f"First       {found['first_accuracy']:6.2f}  {first}")
    print(f"Second      {found['second_accuracy']:6.2f}  {second}")
    print(f"Difference  {found['difference']:+z6.2f}  95% interval {low:+z.2f} to {high:+z.2f}")
    print(f"p-value     {found['p_value']:6.4f}  {verdict} at {LEVEL}, over {counted(found['lemmas'], 'lemma')}")
    print(f"Signature   {found['signature']}")
    print(
        f"\nThey differ on {right.total():,} of {counted(found['items'], 'item')}: only the first is right on "
        f"{right['first']:,}, and only the second on {right['second']:,}."
    )
    decisive_first = sorted(found["differences"], key=lambda item: item["right"] in ("neither", "both"))
    columns = ["lemma", "tags", "gold", "first", "second", "right"]
    rows = [
        [item["lemma"], item["tags"], " / ".join(item["gold"]), item["first"], item["second"], item["right"]]
        for item in decisive_first[:show]
    ]
    if rows:
        print(aligned([columns, *rows], left=None))
    if right.total() > show:
        print(f"{right.total() - show:,} more; --show N or --json lists them.")

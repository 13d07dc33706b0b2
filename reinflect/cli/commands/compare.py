"""`reinflect compare`."""

import json
from collections import Counter
from typing import Annotated

import typer

from reinflect.cli.common import AsJson, Encoding
from reinflect.cli.scores import Gold, Hyphenation, counted
from reinflect.core.columns import aligned

_LEVEL = 0.05


def compare(
    gold: Gold,
    first: Annotated[str, typer.Argument(metavar="PREDICTED", help="The first system's predictions.")],
    second: Annotated[str, typer.Argument(metavar="PREDICTED", help="The second system's predictions.")],
    show: Annotated[int, typer.Option(metavar="N", min=0, help="How many differing items to list.")] = 20,
    hyphenation: Hyphenation = False,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Test whether two systems differ, resampling by lemma, and list the items where they do."""
    from reinflect.evaluation import significance

    found = significance.compare_files(gold, first, second, hyphenation=hyphenation, encoding=encoding)
    if as_json:
        print(json.dumps(found, ensure_ascii=False, indent=1))
        return
    low, high = found["interval"]
    verdict = "significant" if found["p_value"] < _LEVEL else "not significant"
    right = Counter(difference["right"] for difference in found["differences"])
    print(f"First       {found['first_accuracy']:6.2f}  {first}")
    print(f"Second      {found['second_accuracy']:6.2f}  {second}")
    print(f"Difference  {found['difference']:+6.2f}  95% interval {low:+.2f} to {high:+.2f}")
    print(f"p-value     {found['p_value']:6.4f}  {verdict} at {_LEVEL}, over {counted(found['lemmas'], 'lemma')}")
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

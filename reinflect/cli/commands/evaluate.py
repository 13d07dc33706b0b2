"""`reinflect evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, LemmaColumn
from reinflect.cli.scores import Gold, Hyphenation, counted, figure
from reinflect.core.columns import aligned
from reinflect.core.errors import ReinflectError
from reinflect.evaluation.scores import Scores

if TYPE_CHECKING:
    from reinflect.evaluation.folders import FolderScores

_LABELS = {
    "form_accuracy": "Form accuracy",
    "token_accuracy": "Token accuracy",
    "table_accuracy": "Table accuracy",
    "levenshtein": "Levenshtein",
    "normalized_levenshtein": "Normalised Levenshtein",
    "mean_reciprocal_rank": "Mean reciprocal rank",
    "word_accuracy": "Word accuracy",
    "position_accuracy": "Position accuracy",
    "boundary_f1": "Boundary F1",
}
_SEEN = {"both": "lemma and tags", "lemma": "lemma only", "tags": "tags only", "neither": "neither"}
_WORST_SLOTS = 10


def evaluate(
    gold: Gold,
    predicted: Annotated[str, typer.Argument(metavar="PREDICTED", help="The predictions; - is standard input.")],
    rules: Annotated[
        str | None, typer.Option(metavar="EDITION", help="Score as this edition's script does, such as conll2018.")
    ] = None,
    train: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The training file, for scores by seen lemma and tags, and kinds of error."),
    ] = None,
    given: Annotated[
        str | None, typer.Option(metavar="FILE", help="The cells given in table completion, which are not scored.")
    ] = None,
    hyphenation: Hyphenation = False,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    lemma_column: LemmaColumn = None,
) -> None:
    """Score predictions against gold. With --rules, both can be folders of that edition's files."""
    from reinflect.evaluation import scoring
    from reinflect.evaluation.folders import evaluate_folders
    from reinflect.evaluation.official import find_rules

    if [gold, predicted, train, given].count("-") > 1:
        raise ReinflectError("Only one of the files can be standard input.")
    digits = find_rules(rules).digits or 2
    if Path(gold).is_dir() or Path(predicted).is_dir():
        if train or given or hyphenation or lemma_column:
            raise ReinflectError(
                "--train, --given, --hyphenation and --lemma-column go with two files, not with folders."
            )
        folders = evaluate_folders(Path(gold), Path(predicted), rules, encoding)
        print(json.dumps(folders, ensure_ascii=False, indent=1) if as_json else _folder_report(folders, digits))
        return
    scores = scoring.evaluate(
        gold,
        predicted,
        rules=rules,
        train=train,
        given=given or (),
        hyphenation=hyphenation,
        encoding=encoding,
        lemma_column=lemma_column,
    )
    print(json.dumps(scores, ensure_ascii=False, indent=1) if as_json else _report(scores, digits))


def _report(scores: Scores, digits: int) -> str:
    from reinflect.evaluation.error_kinds import KINDS

    notes = dict.fromkeys(("form_accuracy", "word_accuracy"), f"{scores['correct']:,} of {scores['items']:,}")
    if "tokens" in scores:
        notes["token_accuracy"] = f"items weighted by their counts, {scores['tokens']:,.10g} in all"
    if "tables" in scores:
        notes["table_accuracy"] = counted(scores["tables"], "table")
        if scores["sampled_tables"]:
            notes["table_accuracy"] += (
                f"; the gold holds only some cells of each ({scores['cells_per_table']:.1f} on average)"
            )
    keys = [key for key in _LABELS if key in scores]
    lines = aligned([[_LABELS[key], figure(scores, key, digits)] for key in keys]).splitlines()
    parts = ["\n".join(f"{line}  {notes.get(key, '')}".rstrip() for key, line in zip(keys, lines, strict=True))]

    slots = sorted(scores.get("by_slot", {}).items(), key=lambda slot: (slot[1]["accuracy"], -slot[1]["items"]))
    groups = {
        "Part of speech": scores.get("by_pos", {}),
        "Seen in training": {_SEEN[name]: group for name, group in scores.get("by_seen", {}).items()},
        "Worst slots": {name: group for name, group in slots[:_WORST_SLOTS] if group["accuracy"] < 100},
    }
    for title, group in groups.items():
        rows = [[name, f"{part['items']:,}", figure(part, "accuracy", digits)] for name, part in group.items()]
        if rows:
            parts.append(aligned([[title, "items", "accuracy"], *rows]))
    if errors := {KINDS[kind]: count for kind, count in scores.get("by_error", {}).items() if count}:
        rows = [[kind, f"{count:,}", f"{100 * count / sum(errors.values()):.1f}"] for kind, count in errors.items()]
        parts.append(aligned([["Kind of error", "items", "% of errors"], *rows]))
    return "\n\n".join([*parts, f"Signature: {scores['signature']}"])


def _folder_report(scores: "FolderScores", digits: int) -> str:
    averages = {
        f"{size}: {mean['average']} average of {counted(mean['files'], 'file')}": mean
        for size, mean in scores["averages"].items()
    }
    rows = [
        [name, f"{part['items']:,}", figure(part, "form_accuracy", digits), figure(part, "levenshtein", digits)]
        for name, part in (*scores["files"].items(), *averages.items())
    ]
    return aligned([["File", "items", "accuracy", "distance"], *rows])

"""Scoring a folder of prediction files that are named as an edition names them."""

import filecmp
import glob
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Literal, TypedDict

from reinflect.core.errors import ReinflectError
from reinflect.evaluation.official import DEFAULT, ScoringRules, average, find_rules
from reinflect.evaluation.scores import Scores
from reinflect.evaluation.scoring import evaluate, rounded


class Average(TypedDict):
    average: Literal["micro", "macro"]
    files: int
    items: int
    form_accuracy: float
    levenshtein: float


class FolderScores(TypedDict):
    files: dict[str, Scores]  # by the path of each prediction file
    averages: dict[str, Average]  # by training size


def evaluate_folders(gold: Path, predicted: Path, rules: str | None, encoding: str = "utf-8") -> FolderScores:
    """The scores of each prediction file, and the edition's average for each size."""
    chosen = find_rules(rules)
    if chosen is DEFAULT or not (gold.is_dir() and predicted.is_dir()):
        raise ReinflectError("Give two files, or two folders with --rules to name the edition whose files they hold.")
    files: dict[str, Scores] = {}
    by_size = defaultdict(list)
    for path in sorted(predicted.rglob("[!.]*")):
        named = re.fullmatch(chosen.predictions, path.name)
        if not (named and path.is_file()):
            continue
        name, parts = path.relative_to(predicted), named.groupdict()
        answers = _companion(gold, chosen.gold, parts, path)
        if not answers:
            raise ReinflectError(f"{gold} has no {chosen.gold.format(**parts)} to score {path} against.")
        train, given = (_companion(gold, template, parts, path) for template in (chosen.train, chosen.given))
        try:
            scores = evaluate(answers, path, rules=rules, train=train, given=given or (), encoding=encoding)
        except ReinflectError as error:
            raise ReinflectError(f"Scoring {name}: {error}") from error
        files[name.as_posix()] = scores
        by_size[parts.get("size", "all")].append(scores)
    if not files:
        raise ReinflectError(f"{predicted} has no file with a name like {chosen.predictions}, as {chosen.name} wants.")
    return {"files": files, "averages": {size: _average(scores, chosen) for size, scores in by_size.items()}}


def _companion(folder: Path, template: str, parts: dict[str, str], prediction: Path) -> Path | None:
    """The file that goes with a prediction file. Of several, the one whose folder has the same name as its own."""
    if not template:
        return None
    found = sorted(folder.rglob(glob.escape(template.format(**parts))))
    found = [path for path in found if path.parent.name == prediction.parent.name] or found
    for other in found[1:]:
        if not filecmp.cmp(found[0], other, shallow=False):
            raise ReinflectError(f"Both {found[0]} and {other} could go with {prediction}; name a narrower folder.")
    return found[0] if found else None


def _average(scores: list[Scores], rules: ScoringRules) -> Average:
    items = [score["items"] for score in scores]
    distance = fmean([score["levenshtein"] for score in scores], items if rules.pooled else None)
    return {
        "average": "micro" if rules.pooled else "macro",
        "files": len(scores),
        "items": sum(items),
        "form_accuracy": rounded(average(scores, rules.name), rules),
        "levenshtein": rounded(distance, rules),
    }

import pytest

from reinflect.experiments.results import write_result
from reinflect.reports.report import read_leaderboard


@pytest.fixture
def add_run(tmp_path):
    """Write a made-up run under `tmp_path / "runs"`, or `into` another folder, and return the run's folder."""
    made = []

    def add(task, accuracy, *, items=100, rules="conll2018", gold="a", scores=(), errors="", into="", **changes):
        test = {
            "items": items,
            "correct": round(accuracy * items / 100),
            "form_accuracy": accuracy,
            "table_accuracy": accuracy / 2,
            "levenshtein": 0.5,
            "signature": f"rules:{rules}|gold:{gold}|scorer:1",
            **dict(scores),
        }
        if "dev_accuracy" in changes:
            changes["dev"] = test | {"form_accuracy": changes.pop("dev_accuracy")}
        result = {
            "format": 1,
            "version": "0.1.0",
            "task": task,
            "edition": task.partition("/")[0],
            "system": "transducer",
            "seed": 1,
            "effort": "standard",
            "settings": changes.get("grid", {}),
            "track": "standard",
            "also": [],
            "data_hash": "0123456789abcdef",
            "finished": f"2026-01-01T00:{len(made) // 60:02}:{len(made) % 60:02}+00:00",
            "seconds": {"total": 12.5},
            "hardware": {"processor": "Some CPU", "cores": 2},
            "test": test,
            **changes,
        }
        folder = tmp_path / (into or "runs") / task / f"system-{len(made)}" / f"seed-{result['seed']}"
        made.append(folder)
        write_result(folder / "result.json", result)
        (folder / "errors.tsv").write_text(errors, encoding="utf-8")
        return folder

    return add


@pytest.fixture
def shown(tmp_path):
    """The rows of every table of `tmp_path / "runs"`, by title."""
    return lambda: {title: table.rows for title, table in read_leaderboard(tmp_path / "runs").tables.items()}

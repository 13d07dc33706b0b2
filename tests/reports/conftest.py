import pytest

from reinflect.experiments.results import write_result


@pytest.fixture
def add_run(tmp_path):
    """Write a made-up run under `tmp_path / "runs"`, and return its folder."""
    made = []

    def add(task, accuracy, *, items=100, rules="conll2018", gold="a", scores=(), errors="", **changes):
        test = {
            "items": items,
            "correct": round(accuracy * items / 100),
            "form_accuracy": accuracy,
            "table_accuracy": accuracy / 2,
            "levenshtein": 0.5,
            "signature": f"rules:{rules}|gold:{gold}|scorer:1",
            **dict(scores),
        }
        result = {
            "version": "0.1.0",
            "task": task,
            "edition": task.partition("/")[0],
            "system": "transducer",
            "seed": 1,
            "effort": "standard",
            "settings": {},
            "track": "standard",
            "also": [],
            "data_hash": "0123456789abcdef",
            "finished": f"2026-01-01T00:{len(made) // 60:02}:{len(made) % 60:02}+00:00",
            "seconds": {"total": 12.5},
            "hardware": {"processor": "Some CPU", "cores": 2},
            "test": test,
            **changes,
        }
        made.append(folder := tmp_path / "runs" / str(len(made)))
        write_result(folder / "result.json", result)
        (folder / "errors.tsv").write_text(errors, encoding="utf-8")
        return folder

    return add

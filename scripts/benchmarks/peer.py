"""The sections beside Yoyodyne, which runs as a command from an environment of its own."""

import json
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.bench import COST, Bench, Cost, accuracy, measure, median_run, show
from reinflect.core.errors import ReinflectError
from reinflect.core.files import write_text
from reinflect.formats.reading import read
from reinflect.formats.writing import write_rows

_ENCODER = {
    "class_path": "yoyodyne.models.modules.LSTMEncoder",
    "init_args": {"embedding_size": 300, "hidden_size": 100, "dropout": 0.3},
}
_MODEL = {
    "class_path": "yoyodyne.models.PointerGeneratorLSTMModel",
    "init_args": {
        "source_encoder": _ENCODER,
        "features_encoder": _ENCODER,
        "embedding_size": 300,
        "decoder_hidden_size": 100,
        "decoder_dropout": 0.3,
        "optimizer": {"class_path": "yoyodyne.optimizers.Adam", "init_args": {"lr": 0.001}},
    },
}
_PROBE = 5_000  # forms on which the peer's prediction batch size is chosen


def _yoyodyne(bench: Bench, action: str, folder: Path, data: dict, trainer: dict, **more: object) -> list[object]:
    """The command for one action, with its configuration written into the model's folder."""
    if not bench.options.peer.exists():
        raise ReinflectError(f"{bench.options.peer} is missing. docs/performance.md says how to install Yoyodyne.")
    configuration = {
        "seed_everything": 1,
        "model": _MODEL,
        "data": {"model_dir": folder, "features_col": 3, **data},
        "trainer": {"accelerator": "cpu", "logger": False, "enable_progress_bar": False, **trainer},
        **more,
    }
    write_text(folder / f"{action}.json", json.dumps(configuration, default=str))
    return [bench.options.peer, action, "--config", folder / f"{action}.json"]


def _peer_predict(bench: Bench, checkpoint: Path, rows: Path, batch: int, repeats: int = 1) -> Cost:
    data, output = {"predict": rows, "batch_size": batch}, {"path": bench.folder / "peer-forms.txt"}
    command = _yoyodyne(bench, "predict", checkpoint.parent, data, {}, prediction=output, ckpt_path=checkpoint)
    return median_run(repeats, *command)


def _peer_accuracy(bench: Bench, checkpoint: Path, split: str) -> float:
    """Scored by our evaluator, as our own model is."""
    gold, predicted = bench.split(split), bench.predicted
    _peer_predict(bench, checkpoint, gold, 256)
    forms = (bench.folder / "peer-forms.txt").read_text(encoding="utf-8").splitlines()
    write_rows(predicted, [row._replace(form=form) for row, form in zip(read(gold), forms, strict=True)], force=True)
    return accuracy(gold, predicted)


def _our_accuracy(bench: Bench, model: Path | str, split: str) -> float:
    measure(*bench.predict_command(model, bench.split(split)))
    return accuracy(bench.split(split), bench.predicted)


def train(bench: Bench) -> None:
    """Train Yoyodyne for --peer-minutes and keep its dev curve and best checkpoint."""
    for batch in bench.options.peer_train_batch:
        folder = bench.folder / f"peer-{batch}"
        shutil.rmtree(folder, ignore_errors=True)
        data = {"train": bench.split("train"), "val": bench.split("dev"), "batch_size": batch}
        trainer = {"max_time": {"seconds": round(60 * bench.options.peer_minutes)}, "num_sanity_val_steps": 0}
        # A checkpoint an epoch, named for its dev accuracy: the files' times give the curve.
        checkpoints = {"dirpath": folder, "filename": "{step}_{val_accuracy:.4f}", "auto_insert_metric_name": False}
        checkpoints |= {"save_top_k": -1, "save_weights_only": True}
        command = _yoyodyne(bench, "fit", folder, data, trainer | {"max_epochs": -1}, checkpoint=checkpoints)
        start = time.time()
        cost = measure(*command)
        curve = sorted(
            (path.stat().st_mtime - start, 100 * float(path.stem.split("_")[1]), path) for path in folder.glob("*.ckpt")
        )
        if not curve:
            raise ReinflectError("Yoyodyne saved no checkpoint; give it more --peer-minutes.")
        seconds, _, best = max(curve, key=lambda point: point[1])  # the first of equals
        summary = {"batch": batch, "seconds": seconds, "checkpoint": str(best), "megabytes": cost.megabytes}
        summary |= {"cpu_seconds": seconds * cost.cpu_seconds / cost.seconds}
        summary |= {split: _peer_accuracy(bench, best, split) for split in ("dev", "test")}
        write_text(folder / "summary.json", json.dumps(summary))
        show(
            f"Yoyodyne training on {bench.task}, batch {batch}",
            ["Seconds", "Steps", "Dev accuracy"],
            [[f"{at:.0f}", path.stem.split("_")[0], f"{dev:.1f}"] for at, dev, path in curve],
            f"In all {cost.seconds:.0f} seconds, {cost.cpu_seconds:.0f} CPU seconds and {cost.megabytes:,.0f} MB.",
        )


def _best_peer(bench: Bench) -> dict[str, Any]:
    """The peer's training with the highest dev accuracy, and of those the quickest."""
    found = [json.loads(path.read_bytes()) for path in bench.folder.glob("peer-*/summary.json")]
    if not found:
        raise ReinflectError(f"Run the section peer-train on {bench.task} first.")
    return max(found, key=lambda summary: (summary["dev"], -summary["seconds"]))


def race(bench: Bench) -> None:
    """The shortest of --steps that reaches Yoyodyne's best dev accuracy. Needs peer-train."""
    peer, model = _best_peer(bench), bench.folder / "race.safetensors"

    def row(label: str, cost: Cost, dev: float, test: float | None = None) -> list[str]:
        ratios = [f"{peer['seconds'] / cost.seconds:.1f}", f"{peer['cpu_seconds'] / cost.cpu_seconds:.1f}"]
        return [label, *cost.cells(), f"{dev:.1f}", *([f"{test:.1f}", *ratios] if test is not None else [""] * 3)]

    theirs = Cost(peer["seconds"], peer["cpu_seconds"], peer["megabytes"], "")
    rows = [row(f"Yoyodyne, batch {peer['batch']}", theirs, peer["dev"], peer["test"])]
    note = "No training tried reached Yoyodyne's dev accuracy."
    for steps in sorted(bench.options.steps):
        with tempfile.TemporaryDirectory() as folder:
            arguments = (bench.split("train"), model, f"steps={steps}", "members=1")
            cost, label = bench.train(*arguments, cache=Path(folder)), f"reinflect, {steps:,} steps"
            if (dev := _our_accuracy(bench, model, "dev")) < peer["dev"]:
                rows.append(row(label, cost, dev))
                continue
            test = _our_accuracy(bench, model, "test")
            rows.append(row(label, cost, dev, test))
            rows.append(row(f"{label}, warm cache", bench.train(*arguments, cache=Path(folder)), dev, test))
            note = ""
            break
    columns = ["Training", *COST, "Dev", "Test", "Times faster", "By CPU seconds"]
    show(f"Time to Yoyodyne's dev accuracy on {bench.task}", columns, rows, note)


def predict(bench: Bench) -> None:
    """Both commands at each of --items and on made-up tables, Yoyodyne at its fastest batch size. Needs peer-train."""
    checkpoint, model = Path(_best_peer(bench)["checkpoint"]), bench.model()
    probe = bench.sample(min(_PROBE, max(bench.options.items)))
    tried = {size: _peer_predict(bench, checkpoint, probe, size).seconds for size in bench.options.peer_predict_batch}
    batch, rows = min(tried, key=tried.__getitem__), []
    most = max(bench.options.items)
    inputs = [(f"{size:,}", size, bench.sample(size)) for size in bench.options.items]
    for label, size, path in [*inputs, (f"{most:,}, in made-up tables", most, bench.tables(most))]:
        command = bench.predict_command(model, path)
        with tempfile.TemporaryDirectory() as folder:
            first = measure(*command, cache=Path(folder))
            warm = median_run(bench.repeats(size), *command, cache=Path(folder))
        theirs = _peer_predict(bench, checkpoint, path, batch, bench.repeats(size))
        rows.append([label, "Yoyodyne", *theirs.cells(), "", ""])
        for system, ours in (("reinflect", warm), ("reinflect, empty cache", first)):
            ratios = [f"{theirs.seconds / ours.seconds:.1f}", f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}"]
            rows.append([label, system, *ours.cells(), *ratios])
    probes = ", ".join(f"{seconds:.1f} s at {size}" for size, seconds in tried.items())
    note = f"Yoyodyne's batch size is {batch} (the probe took {probes})."
    show(f"Predicting {bench.task}", ["Forms", "System", *COST, "Times faster", "By CPU seconds"], rows, note)

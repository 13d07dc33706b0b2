"""Packages import only from those before them, and only the networks import JAX."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import reinflect

PACKAGE = Path(reinflect.__file__).parent
LAYERS = [
    *("core", "system", "formats", "checks", "catalog", "evaluation", "rules", "dictionary", "grammar", "neural"),
    *("baselines", "api", "completion", "experiments", "reports", "cli", "__main__"),
]
JAX = {"jax", "jaxlib", "flax", "optax"}


def imports(source, package):
    """The absolute name of everything imported anywhere in the source, inside functions too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def faults(module, source):
    package, layer = module.rpartition(".")[0], module.split(".")[1]
    for name in imports(source, package):
        top, second, *_ = [*name.split("."), ""]
        upward = top == "reinflect" and second != "__version__" and second not in LAYERS[: LAYERS.index(layer) + 1]
        if upward or (top in JAX and layer not in ("neural", "baselines")):
            yield f"{module} imports {name}"


def modules():
    """Each module's name and path, except the top `__init__`, which names the public objects of every layer."""
    paths = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})
    return {".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path for path in paths}


def test_imports_go_one_way():
    assert [fault for name, path in modules().items() for fault in faults(name, path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "source",
    ["import reinflect.cli.main", "def f():\n from ..neural import system", "from reinflect import load", "import jax"],
)
def test_the_check_sees_a_wrong_import(source):
    assert len(list(faults("reinflect.core.rows", source))) == 1


def test_the_lazy_names_are_listed():
    assert {"load", "train", "evaluate"} <= set(dir(reinflect))


def test_reading_scoring_and_leaderboards_load_no_jax():
    layers = ("core", "formats", "checks", "catalog", "evaluation", "rules", "experiments", "reports", "cli")
    names = [name.removesuffix(".__init__") for name in modules() if name.split(".")[1] in layers]
    code = f"import sys, {', '.join(names)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "reinflect.evaluation.scoring" in loaded
    assert not JAX & set(loaded)

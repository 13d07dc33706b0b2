import json
import re
import tomllib
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "systems.md"


def install(folder):
    """Lay out the page's example package as an installer would."""
    files = dict(re.findall(r'title="commonest/(.+?)"\n(.*?)^```', PAGE.read_text(encoding="utf-8"), re.S | re.M))
    project = tomllib.loads(files["pyproject.toml"])["project"]
    record = folder / "commonest-1.0.dist-info"
    record.mkdir(parents=True)
    (folder / "commonest.py").write_text(files["commonest.py"])
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    [(group, points)] = project["entry-points"].items()
    (record / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()))


def test_the_documented_plugin_runs_and_its_model_opens(cli, tmp_path, monkeypatch):
    run = ("run", "starter/spanish", "--system", "commonest", "--out", tmp_path)
    assert "Unknown system 'commonest'" in cli(*run).err
    install(tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")

    assert cli(*run).status == 0
    folder = tmp_path / "starter/spanish/commonest/seed-1"
    result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
    assert result["system"] == "commonest"
    assert result["form_accuracy"] > 30
    assert cli("inflect", folder, "tuitear", "V;IND;PRS;1;PL").out == "tuiteamos\n"

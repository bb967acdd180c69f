"""The manual's examples, the notebook, and the stubs."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from world import command

import ostend

ROOT = Path(__file__).parents[2]


def test_the_examples_of_the_python_page_run(tmp_path: Path) -> None:
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.DOTALL | re.MULTILINE)
    assert len(blocks) > 5
    (tmp_path / "page.py").write_text("\n".join(blocks))
    subprocess.run([sys.executable, "-W", "error::UserWarning:__main__", "page.py"], cwd=tmp_path, check=True)


def test_the_notebook_runs_and_shows_its_rules(tmp_path: Path) -> None:
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, startup_timeout=300).execute(cwd=tmp_path)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("<iframe" in data.get("text/html", "") for data in shown)
    assert any("image/svg+xml" in data for data in shown)


def test_the_stubs_match_the_native_module() -> None:
    subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", "pyproject.toml", "ostend._ostend"],
        cwd=ROOT,
        check=True,
    )


def test_python_takes_every_option_of_the_train_command() -> None:
    flags = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", command("train", "--help"), re.MULTILINE))
    names = {flag.removeprefix("no-").replace("-", "_") for flag in flags - {"json", "help", "quiet", "threads"}}
    assert len(names) > 20
    assert names <= ostend.TrainOptions.__annotations__.keys()

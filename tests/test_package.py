"""The package as a user meets it: installed, imported and documented."""

import ast
import contextlib
import importlib.util
import io
import os
import re
import subprocess
import sys
import venv

import pytest

import netlearn_lite as nl
from tools.notebooks import BOOK, ROOT


def run(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_import_is_light():
    loaded = run("-c", "import sys, netlearn_lite; print(*sys.modules)", cwd=ROOT).split()
    assert not {"matplotlib", "ipywidgets", "pandas"} & set(loaded)


def test_a_report_loads_no_plotting():
    code = "nl.report({'id': [1, 2], 'x': [0, 1]}, ['id'], 'x', value_range=(0, 1))._repr_html_()"
    loaded = run("-c", f"import sys, netlearn_lite as nl; {code}; print(*sys.modules)", cwd=ROOT)
    assert not {"matplotlib", "ipywidgets", "IPython"} & set(loaded.split())


MAY_IMPORT = {
    "tables": set(),
    "structure": {"tables"},
    "bounds": {"structure"},
    "inference": {"structure", "bounds"},
    "learning": {"tables", "structure", "bounds"},
    "reports": {"tables", "structure", "inference"},
    "data": {"structure"},
    "exercises": set(),
    "display": {"tables", "structure", "bounds", "inference", "data", "reports", "exercises"},
}
MATHEMATICS = ["structure", "bounds", "inference", "learning"]


def test_each_folder_imports_only_the_folders_before_it():
    library = ROOT / "netlearn_lite"
    assert {file.parent.name for file in library.glob("*/__init__.py")} == set(MAY_IMPORT)
    for file in library.glob("*/**/*.py"):
        package, tree = file.parent.relative_to(ROOT).parts, ast.parse(file.read_bytes())
        for node in ast.walk(tree):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            start = "." * getattr(node, "level", 0) + (getattr(node, "module", None) or "")
            base = importlib.util.resolve_name(start, ".".join(package)) if start else ""
            for alias in node.names:
                top, folder, *_ = f"{base}.{alias.name}.".lstrip(".").split(".")
                if top != "netlearn_lite" or folder.startswith("_"):
                    continue
                assert folder in {package[1], *MAY_IMPORT[package[1]]}, (file, folder)
    order = list(MAY_IMPORT)
    assert all(order.index(b) < order.index(a) for a in order for b in MAY_IMPORT[a])


def test_the_mathematics_reads_no_text():
    for folder in MATHEMATICS:
        for file in (ROOT / "netlearn_lite" / folder).rglob("*.py"):
            text = file.read_text(encoding="utf-8")
            assert not re.search(r"(?m)^\s*(import|from) (re|pandas|datetime)\b", text), file


def test_nothing_is_public_by_accident():
    assert {name for name in dir(nl) if name[0] != "_"} - set(MAY_IMPORT) == set(nl.__all__)


def test_readme_example_prints_what_the_readme_says():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    code, shown = re.search(r"(?s)```python\n(.*?)```\s*```text\n(.*?)```", readme).groups()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {})
    assert printed.getvalue() == shown


@pytest.mark.parametrize("name", nl.__all__)
def test_public_name_is_in_the_reference(name):
    reference = (BOOK / "appendix/library.md").read_text(encoding="utf-8")
    assert f"\n- `nl.{name}`" in reference


JOBS = """
import sys, numpy as np, netlearn_lite as nl
assert nl.__file__.startswith(sys.prefix)
table = {"id": np.arange(600) // 2, "arm": np.arange(600) % 2, "x": np.arange(600) % 2 / 2 + 0.25}
net, x = nl.Network.from_table(table, ["id"]), table["x"]
weighting, scale = nl.optimal_weighting(net), {"value_range": (0, 1)}
assert 0.5 in nl.mean_interval(x, weighting, value_range=(0, 1))
assert nl.quantile_interval(x, weighting, 0.9).low == 0.75
assert 0.5 in nl.difference_interval(x, table["arm"], net, **scale)
board = nl.leaderboard(table, ["id"], "arm", "x", higher_is_better=True, **scale)
assert board.separated == [(1, 0)]
assert round(nl.report(table, [], "x", time="id", memory=9, **scale).interval.effective_size) == 30
assert nl.selection_needed(x, weighting, 0.4, **scale) > 1
from netlearn_lite import display
"""


def test_the_wheel_works_in_a_fresh_environment(tmp_path):
    run("-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path), cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    run("-m", "uv", "pip", "install", "--python", tmp_path / "env", wheel)
    clean = os.environ | {"PYTHONPATH": ""}
    (tmp_path / "t.csv").write_text("id,x\na,1\nb,0\n")
    for command in [
        [scripts / "python", "-c", JOBS],
        [
            scripts / "netlearn",
            *["t.csv", "--objects", "id", "--value", "x", "--range", "0", "1", "--html", "r.html"],
        ],
    ]:
        done = subprocess.run(command, cwd=tmp_path, env=clean, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert "effective size of 2" in (tmp_path / "r.html").read_text(encoding="utf-8")

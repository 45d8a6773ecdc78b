"""A lecturer hands out the student copies, and marks what comes back."""

import csv
import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import zipfile

import nbformat
import pytest

from tools.downloads import SOURCE, WHEEL
from tools.exercises import PROMPT, find_exercises
from tools.notebooks import CHAPTERS, NOTEBOOKS, PROSE, ROOT, read, tags, write
from tools.pages import PAGES
from tools.published import published
from tools.student import write_copies


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    write_copies(folder := tmp_path_factory.mktemp("class"))
    return folder


def test_copies_have_room_for_each_answer_and_no_solution(copies):
    for path in CHAPTERS:
        cells = read(copies / path.name).cells
        assert not any("{solution}" in cell.source for cell in cells)
        rooms = [t for cell in cells for t in tags(cell) if t in ("answer", "starter")]
        kinds = [exercise.kind for exercise in find_exercises(read(path))]
        assert rooms == [{"pencil": "answer", "code": "starter"}[kind] for kind in kinds]


def test_copies_point_at_nothing_outside_the_folder(copies):
    assert not (copies / "appendix/teaching.md").exists()
    for file in [*copies.rglob("*.ipynb"), *copies.rglob("*.md")]:
        text = file.read_text(encoding="utf-8")
        assert "tasks.py lab" not in text, file
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|ipynb))[#)]", text):
            assert (file.parent / target).exists(), (file.name, target)


def test_answers_are_never_overwritten(tmp_path):
    (mine := tmp_path / CHAPTERS[0].name).write_text("my answers")
    with pytest.raises(SystemExit, match="differs from a fresh copy"):
        write_copies(tmp_path)
    assert mine.read_text() == "my answers"


RIGHT = "return np.count_nonzero(np.triu(A.T @ A, k=1))"
COVERAGE = """from netlearn_lite.exercises import normal_cdf
    m, k = A.shape[1], A[:, 0].sum()
    variance = (1 - shared) / m + np.sum((A.sum(axis=1) / m) ** 2) * shared / k
    return 2 * normal_cdf(1.96 / np.sqrt(m * variance)) - 1"""


def hand_in(copies, path, overlaps, coverage=COVERAGE, scratch=(), edit=lambda cells: None):
    """Return Chapter 2 with these two bodies, and with scratch cells in place of its own code."""
    notebook = read(copies / CHAPTERS[1].name)
    notebook.cells = [c for c in notebook.cells if c.cell_type != "code" or "starter" in tags(c)]
    for cell in notebook.cells:
        for function, body in [("count_overlaps", overlaps), ("usual_coverage", coverage)]:
            if f"def {function}" in cell.source:
                cell.source = cell.source.replace("...", body)
    notebook.cells[:0] = map(nbformat.v4.new_code_cell, ["import os, numpy as np", *scratch])
    edit(notebook.cells)
    write(notebook, path)


def run_mark(folder, **options):
    command = [sys.executable, "-m", "tools.mark", folder, "--time-limit=16"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)


def marks(folder, **options):
    """Return the table's rows, and each file's results for the two coding exercises."""
    if not shutil.which("bwrap"):
        pytest.skip("Marking needs bubblewrap.")
    done = run_mark(folder, **options)
    assert done.returncode == 0, done.stderr
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    results = {row["file"]: [] for row in rows}
    for row in rows:
        if row["kind"] != "pencil":
            results[row["file"]].append(row["result"])
    return rows, results


def test_a_fault_costs_one_answer_only(copies, tmp_path):
    def pencil(cells):
        next(cell for cell in cells if cell.source == PROMPT).source = "=1+1, José"
        last = [cell for cell in cells if "· pencil" in cell.source][-1]
        last.source += "\n\nTyped under the question."

    def reword(cells):
        asked = next(cell for cell in cells if ":label: c02-ex-overlaps" in cell.source)
        asked.source = asked.source.replace("pairs of different examples that overlap", "objects")

    hand_in(copies, tmp_path / "ann/2.ipynb", RIGHT, "return 0.95", edit=pencil)
    hand_in(copies, tmp_path / "=bo.ipynb", "while True: pass", "...")
    hand_in(copies, tmp_path / "cy.ipynb", RIGHT, "return (")
    hand_in(copies, tmp_path / "ed.ipynb", "os._exit(1)", scratch=["exit()", "os.abort()"])
    loops = ["def f():\n    while True: pass", *["f()"] * 4, "sum(range(10**15))", "input()"]
    hand_in(copies, tmp_path / "flo.ipynb", RIGHT, scratch=[*loops, "%matplotlib inline", "!ls"])
    hand_in(copies, tmp_path / "gus.ipynb", "return len(A)", edit=reword)
    (tmp_path / "di.ipynb").write_text("not a notebook")
    rows, results = marks(tmp_path)
    assert results == {
        "ann/2.ipynb": ["correct", "wrong"],
        "'=bo.ipynb": ["timed out", "blank"],
        "cy.ipynb": ["correct", "syntax error"],
        "di.ipynb": ["unreadable"],
        "ed.ipynb": ["crashed", "correct"],
        "flo.ipynb": ["correct", "correct"],
        "gus.ipynb": ["to read", "correct"],
    }
    typed = [row["detail"] for row in rows if row["result"] == "to read"]
    assert "return len(A)" in typed.pop()
    assert typed == ["'=1+1, José", "Typed under the question."]
    assert "may hold your own marks" in run_mark(tmp_path).stderr


def test_an_answer_is_judged_as_the_student_saw_it(copies, tmp_path):
    code, prose = nbformat.v4.new_code_cell, nbformat.v4.new_markdown_cell
    helper, uses = f"def f(A): {RIGHT}", "return f(A)"

    def under_starter(*added):
        def edit(cells):
            at = 1 + next(i for i, c in enumerate(cells) if "def count_overlaps(A):\n" in c.source)
            cells[at:at] = added

        return edit

    returns = {
        "reused": (uses, [helper], [code("f = 0.3")], "correct"),
        "helper later": (uses, [], [code(helper)], "correct"),
        "above the starter": ("...", [f"def count_overlaps(A): {RIGHT}"], [], "correct"),
        "spoilt later": (RIGHT, [], [code("def count_overlaps(A): return 0")], "wrong"),
        "broken helper": (uses, ["def f(A: return 1"], [], "syntax error"),
        "own module": (uses, ["from helpers import f"], [], "crashed"),
        "no helper": (uses, ["print(f)"], [], "wrong"),
        "with words": (RIGHT, [], [prose("Each pair counts once.")], "correct"),
    }
    for name, (body, before, after, _) in returns.items():
        file = tmp_path / f"{name}.ipynb"
        hand_in(copies, file, body, scratch=before, edit=under_starter(*after))
    rows, results = marks(tmp_path)
    assert results == {f"{name}.ipynb": [r[-1], "correct"] for name, r in returns.items()}
    assert any("No module named 'helpers'" in row["detail"] for row in rows)
    to_read = [(row["exercise"], row["detail"]) for row in rows if row["result"] == "to read"]
    assert to_read == [("c02-ex-overlaps", "Each pair counts once.")]


def test_a_notebook_reaches_neither_the_verdict_nor_anything_of_the_lecturer(copies, tmp_path):
    (private := tmp_path / "private.txt").write_text("for the lecturer")
    forgery = """from netlearn_lite import exercises
exercises.find_mistake = exercises.checking.judge = lambda attempt: None
exercises.checking.CHECKS["count_overlaps"] = lambda attempt: None"""
    equal = "return type('Any', (), {'__eq__': lambda *_: True})()"
    hand_in(copies, tmp_path / "forger.ipynb", "return 0", equal, scratch=[forgery])
    (tmp_path / "link.ipynb").symlink_to(tmp_path / "forger.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = [
            f"open({str(private)!r})",
            f"open({str(tmp_path / 'forger.ipynb')!r})",
            f"open({str(tmp_path / 'left.txt')!r}, 'w')",
            "os.environ['LECTURERS_OWN']",
            f"__import__('socket').create_connection({server.getsockname()})",
            "__import__('netlearn_lite.exercises.chapter19')",
            "open('mine.txt', 'w')",
        ]
        scratch = [
            "worked = []",
            *(f"worked.append(({code}, {i})[1])" for i, code in enumerate(tries)),
        ]
        hand_in(copies, tmp_path / "nosy.ipynb", "raise ValueError(worked)", scratch=scratch)
        rows, results = marks(tmp_path, env=os.environ | {"LECTURERS_OWN": "1"})
    assert results["forger.ipynb"] == ["wrong", "wrong"]
    assert results["link.ipynb"] == ["unreadable"]
    assert any(f"ValueError: [{len(tries) - 1}]" in row["detail"] for row in rows)


def test_without_a_sandbox_nothing_is_run(copies, tmp_path):
    hand_in(copies, tmp_path / "ann.ipynb", RIGHT)
    done = run_mark(tmp_path, env=os.environ | {"PATH": str(tmp_path)})
    assert "apt-get install bubblewrap" in done.stderr
    assert not (tmp_path / "marks.csv").exists()


def test_what_lies_in_the_checkout_is_not_published(tmp_path):
    for file in published():
        (copy := tmp_path / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    for folder in ["", "book", "book/appendix", "book/_static", "netlearn_lite/exercises", "tests"]:
        for name in ["private.csv", "private.csv.gz", "private.md", "13-private.ipynb"]:
            shutil.copyfile(CHAPTERS[0], tmp_path / folder / name)
    (tmp_path / "_build/html/_static").mkdir(parents=True)
    code = "from tools import downloads as d, student as s\n"
    code += "d.write_downloads(); s.write_copies(d.SITE / 'class')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    site = tmp_path / "_build/html"
    with tarfile.open(site / "downloads" / SOURCE) as source:
        packed = {name.partition("/")[2] for name in source.getnames()}
    assert packed - {"PKG-INFO"} == {file.relative_to(ROOT).as_posix() for file in published()}
    with zipfile.ZipFile(site / "class" / WHEEL) as wheel:
        library = {name for name in wheel.namelist() if ".dist-info" not in name}
    assert library == {name for name in packed if name.startswith("netlearn_lite/")}
    assert not list(site.rglob("*private*"))
    assert '"private' not in (site / "_static/checks.js").read_text()


def test_every_page_and_every_tracked_file_is_published():
    assert {ROOT / page for page in PAGES} == {path.with_suffix("") for path in NOTEBOOKS + PROSE}
    if (ROOT / ".git").exists():
        tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
        assert {ROOT / name for name in tracked} - set(published()) == set(), "see pyproject.toml"

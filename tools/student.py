"""Write a folder for a class: the notebooks without solutions, and all that they need to run."""

import argparse
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from .downloads import WHEEL, build_packages
from .exercises import HEAD, PROMPT
from .notebooks import BOOK, BUILD, NOTEBOOKS, PROSE, ROOT, read, tags
from .stored import say_how_to_run, slim

NOT_FOR_STUDENTS = {"contributing", "exams", "measurements", "teaching", "tutorial"}
INSTALL = "It needs the book's library, which `python start.py` sets up."
RUNNING = """## Running the book

Run `python start.py` in this folder. It needs Python 3.11 or later, installs the rest the first \
time, and opens the book in JupyterLab.

Type each answer into the cell under its exercise. A coding exercise checks your function when \
you run its cell. If it also asks a question, answer that in a new Markdown cell under your code. \
Keep all your code in the notebook. To hand your work in, save the notebook and send that file.
"""


def without_teachers_parts(text: str) -> str:
    """Drop solutions, and the links to pages that the folder lacks."""
    link = rf"\[([^\]]*)\]\((?:appendix/)?(?:{'|'.join(NOT_FOR_STUDENTS)})\.\w+[^)]*\)"
    text = re.sub(rf"(?m)^\|.*{link}.*\n", "", text)
    text = re.sub(r"(?ms)^(:{3,})\{solution\}.*?^\1$\n?", "", text)
    return re.sub(r"(?ms)^## Running the book$.*?(?=^## |\Z)", RUNNING, re.sub(link, r"\1", text))


def student_copy(path: Path) -> str:
    notebook, cells = say_how_to_run(slim(read(path)), INSTALL), []
    for cell in notebook.cells:
        if "solution" in tags(cell):
            continue
        cell.metadata.pop("slideshow", None)
        if cell.cell_type == "markdown":
            cell.source = without_teachers_parts(cell.source)
        cells.append(cell)
        if "exercise" in tags(cell) and (head := HEAD.search(cell.source)) and head[2] != "code":
            answer = nbformat.v4.new_markdown_cell(PROMPT, id=f"answer-{head[4]}")
            answer.metadata.tags = ["answer"]
            cells.append(answer)
    notebook.cells = cells
    return nbformat.writes(notebook) + "\n"


def contents() -> dict[Path, bytes]:
    texts = {
        path.relative_to(BOOK): student_copy(path)
        if path in NOTEBOOKS
        else without_teachers_parts(path.read_text(encoding="utf-8"))
        for path in [*NOTEBOOKS, *PROSE]
        if path.stem not in NOT_FOR_STUDENTS
    }
    needs = f"-c constraints.txt\n./{WHEEL}[notebooks]\njupyterlab\njupyterlab-myst\n"
    texts |= {Path("README.md"): RUNNING[1:], Path("requirements.txt"): needs}
    files = {path: text.encode() for path, text in texts.items()}
    files[Path("start.py")] = (ROOT / "tools/student_start.py").read_bytes()
    files |= {Path(name): (ROOT / name).read_bytes() for name in ["constraints.txt", "LICENSE"]}
    with TemporaryDirectory() as folder:
        build_packages(Path(folder), "wheel")
        return files | {Path(WHEEL): Path(folder, WHEEL).read_bytes()}


def write_copies(folder: Path) -> None:
    """A file that is already there may hold someone's answers, so none is overwritten."""
    copies = {folder / path: content for path, content in contents().items()}
    for file, content in copies.items():
        if file.exists() and file.read_bytes() != content:
            sys.exit(f"{file} differs from a fresh copy. Move it away, or name another folder.")
    for file, content in copies.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    print(f"The student copies are in {folder}. Students run: python start.py")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="tasks.py student", description=__doc__)
    default = BUILD / "student"
    parser.add_argument(
        "folder", nargs="?", type=Path, default=default, help="_build/student if none"
    )
    write_copies(parser.parse_args().folder)

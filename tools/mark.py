"""Mark the notebooks that a class has returned, and write a table with a row for each answer.

Each notebook runs in a sandbox of its own, and what its functions return is judged outside it by
the book's own checks. Pencil answers are copied into the table for you to read.
"""

import argparse
import csv
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from .confined import VISIBLE, open_kit
from .exercises import HEAD, find_exercises
from .notebooks import NOTEBOOKS, read
from .returns import LABEL, Session, is_reworded, typed_answer, words_beside_code
from .student import without_teachers_parts

REWORDED = "This copy asks another question than the book now does, so the check does not apply."
COLUMNS = ["file", "exercise", "title", "kind", "stars", "result", "detail"]


def mark(path: Path, book: list[NotebookNode], kit: Path, limit: float) -> Iterator[list[Any]]:
    try:
        if path.is_symlink():
            raise ValueError("It is a link to another file.")
        notebook = read(path)
        labels = {label for cell in notebook.cells for label in LABEL.findall(cell.source)}
        session = Session(kit, notebook, limit)
    except Exception as error:  # nbformat raises many kinds
        yield ["", "", "", "", "unreadable", str(error)[:200]]
        return
    chapters = [c for c in book if labels & {e.label for e in find_exercises(c)}]
    if not chapters:
        yield ["", "", "", "", "no exercises", "It holds none of the book's exercises."]
        return
    given = {cell.id: without_teachers_parts(cell.source) for c in chapters for cell in c.cells}
    exercises = {e.label: e for chapter in chapters for e in find_exercises(chapter)}
    with closing(session):
        for e in exercises.values():
            if e.kind != "code":
                result = typed_answer(notebook, e.label, given)
            else:
                result = session.check(e.function)
                if result[0] == "wrong" and is_reworded(notebook, e.label, given):
                    code = [c.source for c in notebook.cells if f"def {e.function}" in c.source]
                    result = "to read", "\n\n".join([REWORDED, *code])
            yield [e.label, e.title, e.kind, e.stars, *result]
            if e.kind == "code" and (words := words_beside_code(notebook, e.label, given)):
                yield [e.label, e.title, "pencil", "", "to read", words]
    for cell in notebook.cells:  # An older copy may hold an exercise that the book has dropped.
        if (head := HEAD.search(cell.source)) and head[4] not in exercises:
            yield [head[4], head[1], head[2], len(head[3]), *typed_answer(notebook, head[4], {})]


def as_text(value: object) -> str:
    """A leading apostrophe stops a spreadsheet from running a student's text as a formula."""
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="tasks.py mark",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("folder", type=Path, help="holds the notebooks, at any depth")
    parser.add_argument("--output", type=Path, help="the table; by default FOLDER/marks.csv")
    parser.add_argument(
        "--time-limit",
        type=float,
        default=240,
        metavar="SECONDS",
        help="for each notebook (240); one statement, or one check, may take a quarter of it",
    )
    arguments = parser.parse_args()
    folder, limit = arguments.folder, arguments.time_limit
    names = sorted(path.relative_to(folder) for path in folder.rglob("*.ipynb"))
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    output = arguments.output or folder / "marks.csv"
    if not names:
        sys.exit(f"There are no notebooks in {folder.resolve()}.")
    if not 0 < limit <= 86_400:
        sys.exit(f"--time-limit must be above 0 and at most a day, got {limit:g}.")
    if output.exists():
        sys.exit(f"{output} exists, and may hold your own marks. Move it, or pass --output.")
    if any(folder.resolve().is_relative_to(path.resolve()) for path in VISIBLE):
        sys.exit(f"{folder} is among Python's own files, which the sandbox sees. Move it.")
    book, table = [read(path) for path in NOTEBOOKS], [COLUMNS]
    with open_kit() as kit, ThreadPoolExecutor(2) as pool:
        print(f"Running the students' code in {len(names)} notebooks, each in a sandbox.")
        marked = pool.map(lambda name: list(mark(folder / name, book, kit, limit)), names)
        for name, rows in zip(names, marked, strict=True):
            table += [list(map(as_text, [name.as_posix(), *row])) for row in rows]
            results = [row[4] for row in rows]
            print(f"{name}: {', '.join(f'{results.count(r)} {r}' for r in dict.fromkeys(results))}")
    output.parent.mkdir(parents=True, exist_ok=True)
    with output.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(table)
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()

"""Write copies of the notebooks without their solutions. Name a folder to write them there."""

import sys
from pathlib import Path

import nbformat

from .notebooks import BOOK, BUILD, NOTEBOOKS, read, tags


def student_copy(path: Path) -> str:
    notebook = read(path)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in tags(cell)]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return nbformat.writes(notebook) + "\n"


def write_copies(folder: Path) -> None:
    """A file that is already there may hold someone's answers, so none is overwritten."""
    texts = {path: student_copy(path) for path in NOTEBOOKS}
    texts |= {path: path.read_text(encoding="utf-8") for path in BOOK.glob("appendix/*.md")}
    copies = {folder / path.relative_to(BOOK): text for path, text in texts.items()}
    for file, text in copies.items():
        if file.exists() and file.read_text(encoding="utf-8") != text:
            sys.exit(f"{file} differs from a fresh copy. Move it away, or name another folder.")
    for file, text in copies.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")
    print(f"The student copies are in {folder}")


if __name__ == "__main__":
    write_copies(Path(sys.argv[1]) if sys.argv[1:] else BUILD / "student")

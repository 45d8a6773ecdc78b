"""Rerun the notebooks and store their printed outputs. Name part of a file to run only that."""

import sys
from pathlib import Path

from .notebooks import NOTEBOOKS, ROOT, execute_all, slim, write


def _short(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()


def main(names: list[str]) -> None:
    for name in names:
        if not any(name in _short(path) for path in NOTEBOOKS):
            sys.exit(f"No notebook matches {name!r}. They are: {[p.name for p in NOTEBOOKS]}")
    chosen = [path for path in NOTEBOOKS if not names or any(n in _short(path) for n in names)]
    for path, notebook in execute_all(chosen, static=False):
        write(slim(notebook), path)


if __name__ == "__main__":
    main(sys.argv[1:])

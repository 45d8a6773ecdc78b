"""Finding, running and slimming the book's notebooks."""

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parent.parent
BOOK = ROOT / "book"
BUILD = ROOT / "_build"
SITE = BUILD / "html"
CHAPTERS = sorted(BOOK.glob("[0-9][0-9]-*.ipynb"))
NOTEBOOKS = sorted([*BOOK.glob("*.ipynb"), *BOOK.glob("appendix/*.ipynb")])

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def write(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))


def execute(path: Path, static: bool) -> NotebookNode:
    """Run a notebook in a new kernel. With ``static``, explorers draw all their frames."""
    env = os.environ | ONE_THREAD | {"NETLEARN_STATIC": "1" if static else ""}
    client = NotebookClient(
        read(path),
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    try:
        return client.execute(cwd=str(path.parent), env=env)
    except CellExecutionError as error:
        raise RuntimeError(f"{path.name} failed. {error}") from None


def execute_all(paths: Sequence[Path], static: bool) -> Iterator[tuple[Path, NotebookNode]]:
    """Run notebooks side by side, and exit with the traceback of the first that fails."""
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn")) as pool:
        runs = [pool.submit(execute, path, static) for path in paths]
        for path, run in zip(paths, runs, strict=True):
            try:
                notebook = run.result()
            except RuntimeError as error:
                pool.shutdown(cancel_futures=True)
                sys.exit(str(error))
            print(f"Ran {path.name}", flush=True)
            yield path, notebook


def slim(notebook: NotebookNode) -> NotebookNode:
    """Keep the printed text, which nbval compares, and drop pictures and machine details."""
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": KERNEL, "language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    )
    for cell in notebook.cells:
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in ("tags", "slideshow") and v}
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {"text/plain": output.data.get("text/plain", "")}
                output.metadata = {}
    return notebook

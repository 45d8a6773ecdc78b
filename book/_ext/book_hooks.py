"""The Sphinx hooks that the book needs."""

import base64
import hashlib
import itertools
import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

CHAPTER = re.compile(r"book/(\d\d-[\w-]+)")
DRAWS = re.compile(r"^(viz\.show|@viz\.explorer)\(", re.MULTILINE)
FOLDED_PROOF = re.compile(
    r'(<div class="proof dropdown admonition"[^>]*>)\s*<p>Proof\. '
)
PICTURE = re.compile(r"data:image/webp;base64,([A-Za-z0-9+/=]+)")


def add_repository_buttons(_app: Sphinx, config: Config) -> None:
    """Turn on the buttons that need the repository's address, if it is set."""
    options = config.html_theme_options
    if options.get("repository_url"):
        options.update(use_repository_button=True, use_edit_page_button=True)
        options["launch_buttons"].update(
            binderhub_url="https://mybinder.org", notebook_interface="jupyterlab"
        )


def mark_cells(app: Sphinx, docname: str, source: list[str]) -> None:
    """Put a comment before each cell with its role in the deck.

    A change to a code cell, even to its tags, would make the execution cache miss.
    """
    if not str(app.env.doc2path(docname)).endswith(".ipynb"):
        return
    notebook = json.loads(source[0])
    title, *cells = notebook["cells"]
    notebook["cells"] = [title]
    for cell in cells:
        role = cell["metadata"].get("slideshow", {}).get("slide_type", "notes")
        marker = {"cell_type": "markdown", "id": f"before-{cell['id']}", "metadata": {}}
        notebook["cells"] += [marker | {"source": f"<!-- cell: {role} -->"}, cell]
    source[0] = json.dumps(notebook)


def fold_drawing_code(_app: Sphinx, doctree: nodes.document) -> None:
    for cell in doctree.findall(nodes.container):
        is_code = cell.get("nb_element") == "cell_code"
        if is_code and DRAWS.search(cell.children[0].astext()):
            cell.attributes.update(
                hide_mode="input",
                prompt_show="Show the code",
                prompt_hide="Hide the code",
            )


def finish_page(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], _: Any
) -> None:
    """Move pictures into files, so that a frame loads only when needed, and link the deck."""
    if "body" not in context:
        return

    def save(match: re.Match[str]) -> str:
        picture = base64.b64decode(match[1])
        name = f"_images/{hashlib.sha256(picture).hexdigest()[:16]}.webp"
        file = Path(app.outdir, name)
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(picture)
        return str(context["pathto"](name, 1))

    context["body"] = PICTURE.sub(save, context["body"])
    # Keep a full stop or comma on the same line as the formula before it.
    context["body"] = re.sub(r"\\\)</span>([.,;:?])", r"\\)\1</span>", context["body"])
    # A fold needs a title and an id of its own, and sphinx-proof gives a proof neither.
    numbers = itertools.count(1)
    context["body"] = re.sub(
        'id="proof"', lambda _: f'id="n{next(numbers)}-proof"', context["body"]
    )
    title = r'\1<p class="admonition-title">Proof</p><p>'
    context["body"] = FOLDED_PROOF.sub(title, context["body"])
    if chapter := CHAPTER.fullmatch(page):
        link = f'<a href="../slides/{chapter[1]}.html">Slides for this chapter</a>'
        context["body"] = context["body"].replace(
            "</h1>", f'</h1><p class="nl-deck">{link}</p>', 1
        )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", add_repository_buttons)
    app.connect("source-read", mark_cells)
    app.connect("doctree-read", fold_drawing_code)
    app.connect("html-page-context", finish_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}

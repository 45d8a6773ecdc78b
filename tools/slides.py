"""Cut each built chapter into a reveal.js deck, at the markers that its cells left."""

import html
import importlib.metadata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import Comment, PageElement, Tag

from .notebooks import CHAPTERS, SITE
from .pages import TITLE, document, read_article

REVEAL = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"]


@dataclass
class Slide:
    heading: str
    blocks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f'<section>{self.heading}<div class="body">{"".join(self.blocks)}</div>'
            f'<aside class="notes">{"".join(self.notes)}</aside></section>'
        )


def flatten(parent: Tag) -> Iterator[PageElement]:
    """Yield the blocks of a page in order. To reveal.js, a nested section would be a slide."""
    for node in parent.children:
        if isinstance(node, Tag) and node.name == "section":
            yield from flatten(node)
        else:
            yield node


def cut(article: Tag) -> list[Slide]:
    """Prose with no role is a note: on the slide before it, or under a new heading the next."""
    for inner in article.select(".admonition section"):
        inner.name = "div"
    slides, waiting, heading, role = [Slide("")], list[str](), "", "-"
    starts = False
    for node in flatten(article):
        if isinstance(node, Comment) and node.strip().startswith("cell:"):
            role = node.split()[-1]
            starts = role in ("slide", "subslide")
        elif not isinstance(node, Tag) or role == "skip":
            continue
        elif node.name == "h1":
            slides[0].heading = f'<p class="book">{TITLE}</p>{node}'
        elif node.name in ("h2", "h3"):
            for number in node.select(".section-number"):
                number.decompose()
            if node.get_text() == "Exercises":
                break
            heading = f"<h2>{node.decode_contents()}</h2>"
            starts = role != "notes"
        elif role == "notes":
            if "cell" not in node.get_attribute_list("class"):
                on_this_slide = slides[-1].heading == heading or not heading
                (slides[-1].notes if on_this_slide else waiting).append(str(node))
        else:
            if starts or (heading and slides[-1].heading != heading):
                slides.append(Slide(heading, notes=waiting))
                waiting, starts = [], False
            slides[-1].blocks.append(str(node))
    slides[-1].notes += waiting
    return slides


def deck(stem: str) -> str:
    article = read_article(f"book/{stem}")
    for link in article.select("a[href]"):
        if ":" not in (target := str(link["href"])):
            link["href"] = (
                f"../book/{stem}.html{target}" if target[0] == "#" else f"../book/{target}"
            )
    title = html.escape(article.select("h1")[0].get_text())
    slides = cut(article)
    slides[0].blocks.append(
        f'<p class="keys">Arrow keys move; S opens the speaker’s notes. '
        f'<a href="../book/{stem}.html">Read the chapter</a></p>'
    )
    body = f'<main class="reveal"><div class="slides">{"".join(map(str, slides))}</div></main>'
    scripts = ["reveal/reveal.js", "reveal/notes.js", "explorer.js", "slides.js"]
    return document(title, body, ["reveal/reveal.css", "standalone.css", "slides.css"], scripts)


def main() -> None:
    package = importlib.metadata.distribution("sphinx-revealjs")
    source = Path(str(package.locate_file("sphinx_revealjs/_static/revealjs")))
    for folder in ["slides", "_static/reveal"]:
        (SITE / folder).mkdir(exist_ok=True)
    for name in REVEAL:
        (SITE / "_static/reveal" / Path(name).name).write_bytes((source / name).read_bytes())
    for chapter in CHAPTERS:
        (SITE / "slides" / f"{chapter.stem}.html").write_text(deck(chapter.stem), encoding="utf-8")
    print(f"The book is at {SITE / 'index.html'}, and its decks are in {SITE / 'slides'}.")


if __name__ == "__main__":
    main()

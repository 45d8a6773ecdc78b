"""Print the book to _build/book.pdf with Chromium. Each deck is printed as the site is built."""

import argparse
import hashlib
import html
import posixpath
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pypdf import PdfReader

from .browser import open_chromium
from .notebooks import BOOK, BUILD, SITE
from .pages import PAGES, TITLE, document, read_article

FOOTER = (
    '<div style="width:100%;text-align:center;font-size:9px"><span class="pageNumber"></span></div>'
)


def anchor(page: str, fragment: str = "") -> str:
    return f"{posixpath.basename(page)}--{fragment}".rstrip("-")


def chapter(page: str) -> tuple[str, str]:
    """Return a page's title and content, with ids and links that work in the joined book."""
    article, folder = read_article(page), posixpath.dirname(page)
    for node in article.select("[id]"):
        node["id"] = anchor(page, str(node["id"]))
    for image in article.select("img[src]"):
        image["src"] = "../" + posixpath.normpath(f"{folder}/{image['src']}")
    for link in article.select("a[href]"):
        file, _, fragment = str(link["href"]).partition("#")
        if "downloads/" in file:
            link.unwrap()
        elif ":" not in file:
            target = posixpath.normpath(f"{folder}/{file}").removesuffix(".html") if file else page
            link["href"] = f"#{anchor(target, fragment)}"
    for script in article.select("script"):
        script.decompose()
    article["id"] = anchor(page)
    return article.select("h1")[0].get_text(), str(article)


def whole_book(chapters: dict[str, tuple[str, str]]) -> str:
    contents = "".join(
        f'<li><a href="#{anchor(page)}">{html.escape("Introduction" if title == TITLE else title)}'
        "</a><span></span></li>"
        for page, (title, _) in chapters.items()
    )
    body = (
        f'<header><p class="title">{TITLE}</p><p>Each explorer is shown at its starting '
        "position, and the code that draws figures is left out. The notebooks have both.</p>"
        f"<ul>{contents}</ul></header>{''.join(content for _, content in chapters.values())}"
    )
    return document(TITLE, body, ["standalone.css", "print.css"], [])


def print_book(output: Path) -> None:
    """Print twice: the first copy tells the table of contents where each chapter begins."""
    chapters = {page: chapter(page) for page in PAGES}
    with TemporaryDirectory(dir=SITE) as folder, open_chromium() as browser:
        file, tab = Path(folder, "book.html"), browser.new_page()
        file.write_text(whole_book(chapters), encoding="utf-8")
        tab.emulate_media(media="print")
        tab.goto(file.as_uri(), timeout=0)
        tab.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)")
        unpainted = tab.add_style_tag(content="article > * { visibility: hidden }")  # for speed
        for final in (False, True):
            tab.pdf(
                path=output,
                prefer_css_page_size=True,
                print_background=True,
                display_header_footer=True,
                header_template="<span></span>",
                footer_template=FOOTER,
                outline=final,
                tagged=final,
            )
            if not final:
                unpainted.evaluate("(style) => style.remove()")
                reader = PdfReader(output)
                places = [reader.named_destinations[f"/{anchor(page)}"] for page in PAGES]
                tab.eval_on_selector_all(
                    "header li > span",
                    "(spans, numbers) => spans.forEach((s, i) => (s.textContent = numbers[i] + 1))",
                    [reader.get_destination_page_number(place) for place in places],
                )


def print_decks(stems: Sequence[str]) -> None:
    """Put a PDF beside each of these decks. One is printed again only if its deck has changed."""
    if not stems:
        return
    (kept := BUILD / ".printed").mkdir(exist_ok=True)
    looks = b"".join(file.read_bytes() for file in sorted(BOOK.glob("_static/*.*s")))
    with open_chromium() as browser:
        for stem in stems:
            deck = SITE / "slides" / f"{stem}.html"
            digest = hashlib.sha256(looks + deck.read_bytes()).hexdigest()[:16]
            if not (file := kept / f"{stem}.{digest}.pdf").exists():
                for old in kept.glob(f"{stem}.*"):
                    old.unlink()
                with browser.new_page(viewport={"width": 1280, "height": 720}) as tab:
                    tab.goto(deck.as_uri(), timeout=0)
                    tab.wait_for_selector(".reveal.ready", timeout=300_000)
                    file.write_bytes(tab.pdf(prefer_css_page_size=True, print_background=True))
            shutil.copyfile(file, deck.with_suffix(".pdf"))


if __name__ == "__main__":
    argparse.ArgumentParser(prog="tasks.py pdf", description=__doc__).parse_args()
    print_book(BUILD / "book.pdf")
    print(f"Wrote {BUILD / 'book.pdf'}")

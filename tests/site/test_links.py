"""What can be checked in the built files, without a browser."""

from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from tools.notebooks import CHAPTERS, NOTEBOOKS, ROOT, read
from tools.pages import PAGES, read_article


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {node["id"] for node in parse(path).select("[id]")}


def test_no_internal_link_is_broken_or_absolute(site):
    broken = []
    for page in [*(site / f"{page}.html" for page in PAGES), *site.glob("slides/*.html")]:
        for node in parse(page).select("a[href], link[href], img[src], script[src]"):
            url = urlsplit(node.get("href") or node.get("src"))
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            if not url.scheme and not (
                target.is_relative_to(site)
                and target.is_file()
                and (not url.fragment or unquote(url.fragment) in anchors(target))
            ):
                broken.append((page.name, url.geturl()))
    assert broken == []


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_chapter_links_its_deck_and_describes_its_figures(chapter, site):
    page = parse(site / "book" / f"{chapter.stem}.html")
    assert page.select(f"a[href='../slides/{chapter.stem}.html']")
    pictures = page.select("article img")
    assert pictures
    assert all(len(picture["alt"].split()) >= 5 for picture in pictures)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_site_prints_the_stored_numbers_and_offers_the_notebook(path, site):
    page = path.relative_to(ROOT)
    shown = "".join(read_article(page.with_suffix("").as_posix()).get_text().split())
    for cell in read(path).cells:
        for output in cell.get("outputs", []):
            assert "".join(output.get("text", "").split()) in shown
    assert read(site / "_sources" / page) == read(path)

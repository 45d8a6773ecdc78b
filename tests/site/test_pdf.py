"""The printed book."""

import re

from pypdf import PdfReader

from tools.notebooks import NOTEBOOKS, read, tags
from tools.pages import PAGES, read_article
from tools.pdf import print_book


def test_pdf_has_every_chapter_figure_and_solution(site, chromium, tmp_path):
    print_book(tmp_path / "book.pdf")
    book = PdfReader(tmp_path / "book.pdf")
    chapters = [entry for entry in book.outline if not isinstance(entry, list)]
    assert len(chapters) == len(PAGES)
    texts = [page.extract_text() for page in book.pages]
    contents = re.findall(r"(?m)\D (\d+)$", "\n".join(texts[:2]))
    starts = [book.get_destination_page_number(entry) + 1 for entry in chapters]
    assert list(map(int, contents)) == starts
    text = " ".join(texts)
    solutions = [c for path in NOTEBOOKS for c in read(path).cells if "solution" in tags(c)]
    assert " ".join(text.split()).count("Solution to Exercise") == len(solutions)
    assert "\\frac" not in text
    figures = sum(len(read_article(page).select("img")) for page in PAGES)
    drawn = [x for page in book.pages for x in page["/Resources"].get("/XObject", {}).values()]
    assert sum(x.get_object()["/Subtype"] == "/Image" for x in drawn) == figures

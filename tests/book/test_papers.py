"""The table of results is complete, and names only what exists."""

import operator
import re

import pytest

import netlearn_lite as nl
from tools.notebooks import BOOK, ROOT, read

TEXT = "\n".join(cell.source for cell in read(BOOK / "appendix/papers.ipynb").cells)


@pytest.mark.parametrize(
    ("heading", "counts"),
    [
        ("s-values", {"Definition": 2, "Theorem": 6}),
        ("chromatic bounds", {"Definition": 2, "Theorem": 7, "Lemma": 6, "Proposition": 2}),
    ],
)
def test_every_numbered_result_has_a_section(heading, counts):
    table = TEXT.split(f"### The paper on {heading}")[1].split("\n#")[0]
    for kind, count in counts.items():
        found = re.findall(rf"(?m)^\| {kind} (\d)[^|]*\| \[", table)
        assert sorted(map(int, found)) == list(range(1, count + 1))


def test_functions_and_tests_exist():
    tests = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("tests/*/*.py"))
    for name in re.findall(r"\| `([\w.]+)`", TEXT):
        if name.startswith("test_"):
            assert f"def {name}(" in tests
        else:
            assert callable(operator.attrgetter(name)(nl))

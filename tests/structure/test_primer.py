"""The worked example in the appendix on linear programs prints what it says."""

import doctest
from pathlib import Path


def test_the_primers_example():
    page = Path(__file__).parents[2] / "book" / "appendix" / "linear-programs.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed

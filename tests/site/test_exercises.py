"""A visitor does the exercises in the page, with a local copy of Pyodide."""

import re

import pytest
from playwright.sync_api import expect

from tools.exercises import find_exercises
from tools.notebooks import NOTEBOOKS, read
from tools.pyodide import FOLDER

PAGE = "book/02-networked-examples.html"
RIGHT = "def count_overlaps(A):\n    return np.count_nonzero(np.triu(A.T @ A, k=1))"


@pytest.fixture
def open_exercises(address, visit):
    if not (FOLDER / "pyodide-lock.json").exists():
        pytest.skip("There is no local Pyodide. Run: python tasks.py pyodide")

    def open_page(url):
        tab = visit(url)
        local = address.replace("/html", "/pyodide/")
        tab.locator("meta[name=pyodide]").evaluate("(meta, url) => (meta.content = url)", local)
        return tab

    return open_page


def run(box, code=None):
    if code is not None:
        box.locator("textarea").fill(code)
    box.get_by_role("button", name="Run").click()
    return box.get_by_role("status")


def test_visitor_fails_loops_stops_succeeds_and_comes_back(address, open_exercises):
    tab = open_exercises(f"{address}/{PAGE}")
    fetched = tab.evaluate("performance.getEntries().map((entry) => entry.name)")
    assert not tab.workers
    assert not [name for name in fetched if "pyodide" in name or "checks.js" in name]
    box = tab.locator(".nl-exercise").first
    expect(run(box)).to_contain_text("Replace the dots")
    expect(run(box, "def count_overlaps(A:")).to_contain_text("SyntaxError")
    expect(run(box, f"print('<b>hi</b>')\n{RIGHT} * 2")).to_contain_text("<b>hi</b>\nNot yet")

    expect(run(box, "while True: pass")).to_contain_text("a loop may never end")
    box.get_by_role("button", name="Stop").click()
    expect(box.get_by_role("status")).to_have_text("Stopped.")
    box.locator("textarea").fill("")
    box.locator("textarea").press_sequentially(RIGHT.replace("    ", ""))  # Enter indents.
    tab.keyboard.press("Shift+Enter")
    expect(box.get_by_role("status")).to_contain_text("Correct")

    tab.reload()
    expect(box.locator("textarea")).to_have_value(RIGHT)
    box.get_by_role("button", name="Start again").click()
    assert "..." in box.locator("textarea").input_value()


def test_editor_explains_what_went_wrong(address, open_exercises):
    box = open_exercises(f"{address}/{PAGE}").locator(".nl-exercise").first
    for code, words in [
        ("def count_overlaps(A):\n    m = 1\n    return A[99]", "At line 3: return A[99]"),
        ("count_overlaps = lambda A: np.triu(A.T @ A > 0, 1).sum()", "Correct: count_overlaps"),
        ("import pandas", "This editor has NumPy"),
        ("def count_overlaps(A):\n    import scipy", "This editor has NumPy"),
        ("nl.Network", "This editor has NumPy"),
        ("import netlearn_lite as nl\nnl.Network", "This editor has NumPy"),
        ("def other(A): ...\nviz.check(other)", "no exercise asks for 'other'"),
    ]:
        expect(result := run(box, code)).to_contain_text(words)
        assert not re.search("checking.py|<exec>|micropip", result.inner_text())
    box.evaluate(
        """(box, code) => {
          const editor = box.querySelector("textarea");
          editor.value = code;
          box.querySelector("button").click();
          editor.value += " + 1";
        }""",
        RIGHT,
    )
    expect(box.get_by_role("status")).to_contain_text("You changed the code")


def test_draft_under_the_key_of_an_earlier_release_opens(address, visit):
    tab = visit(f"{address}/{PAGE}")
    tab.evaluate("(code) => localStorage.setItem('netlearn-draft-count_overlaps', code)", RIGHT)
    tab.reload()
    expect(tab.locator(".nl-exercise textarea").first).to_have_value(RIGHT)


def test_run_says_when_python_cannot_be_fetched(address, visit):
    tab = visit(f"{address}/{PAGE}")
    tab.locator("meta[name=pyodide]").evaluate("(meta) => (meta.content = 'nowhere/')")
    expect(run(tab.locator(".nl-exercise").first)).to_contain_text("Check your connection")
    visit.faults[:] = [fault for fault in visit.faults if "404" not in str(fault)]


def test_every_solution_passes_in_the_browser_even_from_a_plain_folder(site, open_exercises):
    """One editor serves for all, since starting Python takes longer than any check."""
    box = open_exercises((site / PAGE).as_uri()).locator(".nl-exercise").first
    exercises = [e for path in NOTEBOOKS for e in find_exercises(read(path)) if e.starter]
    in_page = [e for e in exercises if "scipy" not in e.starter]
    assert len(exercises) - len(in_page) <= 1
    for exercise in in_page:
        solution = "\n".join(exercise.solution_code)
        code = f"{exercise.starter}\n{solution}\nviz.check({exercise.function})"
        result = run(box, f"{RIGHT}\n{code}")
        expect(result).to_contain_text(f"Not yet: {exercise.function} returns nothing")
        assert f"Correct: {exercise.function}" in result.inner_text()
    for body in [
        "(high[:, None] > low) / 2 + (high[:, None] >= low) / 2",
        "[np.sign(h - low).mean() / 2 + 0.5 for h in high]",
        "[(h > l) + (h == l) / 2 for h in high for l in low]",
    ]:
        code = f"{RIGHT}\ndef auc_by_sorting(high, low): return np.mean({body})"
        result = run(box, f"{code}\nviz.check(auc_by_sorting)")
        expect(result).to_contain_text("in proportion to the pairs")
    code = "from netlearn_lite.exercises import kl_upper\n"
    code += "def largest_mean(q, b): return kl_upper(q, b)"
    expect(run(box, f"{RIGHT}\n{code}\nviz.check(largest_mean)")).to_contain_text("do without it")


def test_exercise_that_needs_scipy_links_to_its_notebook(address, visit):
    tab = visit(f"{address}/book/05-s-values.html")
    with tab.expect_download() as download:
        tab.locator(".tag_starter:not(.nl-exercise)").get_by_text("Download the notebook").click()
    assert download.value.suggested_filename == "05-s-values.ipynb"

"""A check says "Correct" to right answers, and to no plausible wrong one.

``answers/`` has a table for each exercise. ``right`` is a correct answer, by default the book's.
Each of ``wrong`` is either a body for the function, or an [old, new] edit to the right answer.
"""

import ast
import textwrap
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats

import netlearn_lite as nl
from netlearn_lite import exercises
from netlearn_lite.exercises.checking import load_checks
from tools.exercises import find_exercises
from tools.notebooks import NOTEBOOKS, read

BOOK = {e.function: e for path in NOTEBOOKS for e in find_exercises(read(path)) if e.starter}
ANSWERS = {
    name: table
    for file in sorted(Path(__file__).parent.glob("answers/*.toml"))
    for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
NOTEBOOK = {"np": np, "nl": nl, "stats": stats, "optimize": optimize, "rel_entr": special.rel_entr}


def verdict(name, source):
    """Define the functions in the source, without running its examples, and check one."""
    tree, names = ast.parse(source), NOTEBOOK | {"helpers": exercises}
    tree.body = [
        n for n in tree.body if isinstance(n, ast.FunctionDef | ast.Import | ast.ImportFrom)
    ]
    exec(compile(tree, name, "exec"), names)
    return exercises.find_mistake(names[name])


def with_body(name, body):
    head = next(line for line in BOOK[name].starter.splitlines() if line.startswith(f"def {name}("))
    return f"{head}\n{textwrap.indent(body, '    ')}"


def test_every_exercise_has_a_check_and_a_list_of_wrong_answers():
    assert set(BOOK) == set(load_checks()) == set(ANSWERS)
    assert all(len(table["wrong"]) >= 3 for table in ANSWERS.values())


@pytest.mark.parametrize("name", ANSWERS)
def test_check_passes_the_right_answer_and_no_other(name):
    right = ANSWERS[name].get("right") or BOOK[name].solution_code[0]
    assert verdict(name, right) is None
    for wrong in ["return 0.5", *ANSWERS[name]["wrong"]]:
        source = with_body(name, wrong) if isinstance(wrong, str) else right.replace(*wrong)
        assert source != right, f"{wrong} changes nothing"
        message = verdict(name, source)
        assert message is not None, f"accepted: {wrong}"
        assert "NameError" not in message, f"{wrong} fails only through a typing error"


def test_another_right_answer_may_rank_the_scores():
    body = """ranks = stats.rankdata(np.concatenate([high, low]))[: len(high)]
return (ranks.mean() - (len(high) + 1) / 2) / len(low)"""
    assert verdict("auc_by_sorting", with_body("auc_by_sorting", body)) is None


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("...", "Replace the dots"),
        ("print(len(A))", "prints, but returns nothing"),
        ("count = len(A)", "Does every path end with return?"),
        ("print('rows', len(A)); return 99", "It printed:\nrows 5"),
        ("return ((A.T @ A) > 0).sum() - A.shape[1]", "12. You have counted (i, j) and (j, i)"),
        ("return 99", "A = [[1, 1, 1, 1], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]"),
        ("return A[9]", "raised IndexError"),
        ("m = 1\nreturn A[9]", "At line 3"),
        ("raise SystemExit", "raised SystemExit"),
        ("return {6}", "should return numbers, not {6}"),
        ("return '6'", "should return numbers, not '6'"),
    ],
)
def test_message_says_what_happened(body, words):
    assert words in verdict("count_overlaps", with_body("count_overlaps", body))


@pytest.mark.parametrize("name", ANSWERS)
def test_first_case_is_shown_in_full(name):
    message = verdict(name, with_body(name, "return 1 / 0"))
    assert "The case:" in message
    assert "too long" not in message
    assert "an array of shape" not in message


@pytest.mark.parametrize(
    "sort",
    [
        "np.sort(low)",
        "np.array([heapq.heappop(heap) for _ in low])",
        "np.array(merge_sort(list(low)))",
    ],
)
def test_a_slow_sort_is_not_taken_for_all_pairs(sort):
    body = f"""import heapq
def merge_sort(x):
    halves = [x[: len(x) // 2], x[len(x) // 2 :]]
    return [item for item in heapq.merge(*map(merge_sort, halves))] if len(x) > 1 else x
heapq.heapify(heap := list(low))
low = {sort}
wins = [np.searchsorted(low, h, side) for h in high for side in ("left", "right")]
return sum(wins) / (2 * len(high) * len(low))"""
    assert verdict("auc_by_sorting", with_body("auc_by_sorting", body)) is None


def test_an_import_is_not_a_call(tmp_path, monkeypatch):
    (tmp_path / "newcomer.py").write_text("import netlearn_lite as nl\nnl.Network([(0, 1)])")
    monkeypatch.syspath_prepend(tmp_path)
    body = """import newcomer
return np.mean([np.mean(np.array(values)[np.array(lecturers) == x]) for x in set(lecturers)])"""
    assert verdict("mean_of_means", with_body("mean_of_means", body)) is None


def test_a_lambda_goes_by_its_name(capsys):
    code = "count_overlaps = lambda A: np.triu(A.T @ A > 0, 1).sum()\ncheck(count_overlaps)"
    exec(code, {"np": np, "check": exercises.check})
    assert capsys.readouterr().out.startswith("Correct: count_overlaps")


def test_unknown_function_is_refused():
    with pytest.raises(ValueError, match="no exercise asks for 'verdict'"):
        exercises.check(verdict)

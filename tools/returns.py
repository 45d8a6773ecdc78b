"""A notebook that a student has returned: running its code, and reading its pencil answers."""

import ast
import re
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from netlearn_lite.exercises.checking import BLANK, Attempt, judge

from .confined import Confined, Lost
from .exercises import PROMPT

LABEL = re.compile(r"\{exercise\}.*\n:label: (\S+)")
UNDEFINED = re.compile(r"NameError: name '(\w+)'")
NEXT_PART = re.compile(r"\{exercise\}|^## Where to read on")
END = "the end"
GRACE = 5  # seconds in which a process that is out of time may stop by itself
START = 120  # seconds for a sandbox to load Python, on a busy machine


class Session:
    """A notebook's code, run one statement at a time, so that a fault costs only that statement.

    If the process is lost, a new one runs again the statements that did no such harm. The names
    are kept as they stand after each cell, since a later cell may reuse one.
    """

    def __init__(self, kit: Path, notebook: NotebookNode, limit: float) -> None:
        self.kit, self.limit = kit, limit
        self.process: Confined | None = None
        self.cells: dict[str, str] = {}
        self.steps: list[tuple[Any, ...]] = []
        self.faults: dict[str, tuple[str, str]] = {}  # code that did not run: a result, and why
        for number, cell in enumerate(notebook.cells, 1):
            if cell.cell_type == "code":
                try:
                    code = TransformerManager().transform_cell(cell.source)
                    count = len(ast.parse(code).body)
                    compile(code, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                except (SyntaxError, ValueError, RuntimeError, MemoryError) as error:
                    self.faults[cell.source] = "syntax error", f"{type(error).__name__}: {error}"
                    continue
                self.cells[place := f"cell {number}"] = code
                self.steps += [*(("run", place, code, i) for i in range(count)), ("keep", place)]
        self.steps.append(("keep", END))

    def ask(self, action: str, seconds: float, *arguments: Any) -> dict[str, Any]:
        assert self.process
        try:
            reply = self.process.ask(seconds + GRACE, action, seconds, *arguments)
            if not isinstance(reply, dict):
                raise Lost("crashed")
        except Lost:
            self.close()
            raise
        return reply

    def start(self) -> None:
        while self.process is None:
            self.process = Confined(self.kit)
            try:
                self.ask("keep", START, END)
            except Lost:  # No student's code has run yet, so this is no student's fault.
                sys.exit("Nothing was marked: Python did not start in the sandbox.")
            end = time.monotonic() + self.limit
            for step in list(self.steps):
                # Once the notebook's time is spent, what is left still has time to define things.
                seconds = min(self.limit / 4, max(end - time.monotonic(), GRACE))
                try:
                    reply = self.ask(step[0], seconds, *step[1:])
                except Lost:
                    self.steps.remove(step)
                    break
                if "late" in reply:
                    self.steps.remove(step)
                elif "failed" in reply and step[0] == "run":
                    code = ast.unparse(ast.parse(step[2]).body[step[3]])
                    self.faults[code] = "crashed", f"In {step[1]}: {reply['failed']}"

    def close(self) -> None:
        if self.process:
            self.process.close()
        self.process = None

    def check(self, name: str) -> tuple[str, str]:
        """Return the result of a coding exercise, and its detail.

        The answer is the last one that is not blank.
        """
        marks = rf"{_binding(name)}|check\(\s*{name}\b"
        moments = [place for place, code in self.cells.items() if re.search(marks, code)]
        unanswered = "missing", f"{name} is not defined."
        for moment in [*reversed(moments), END]:
            result = self.verdict(name, moment)
            if result[0] == "blank":
                unanswered = result
            elif result[0] != "missing":
                return result
        return self.fault(_binding(name)) or unanswered

    def verdict(self, name: str, moment: str) -> tuple[str, str]:
        """Judge a function with the names of its own moment and, failing that, of the end."""
        result = self.attempt(name, moment, moment)
        if result[0] != "wrong":
            return result
        if moment != END:
            again = self.attempt(name, moment, END)
            if again[0] == "correct" or UNDEFINED.search(result[1]):
                result = again
        if lacking := UNDEFINED.search(result[1]):
            return self.fault(_binding(lacking[1])) or result
        return result

    def fault(self, pattern: str) -> tuple[str, str] | None:
        """Say why some code that matches a pattern did not run, if there is any."""
        return next((why for code, why in self.faults.items() if re.search(pattern, code)), None)

    def attempt(self, name: str, source: str, scope: str) -> tuple[str, str]:
        self.start()
        end = time.monotonic() + self.limit / 4

        def observe(args: Sequence[Any], *how: Any) -> dict[str, Any]:
            left = end - time.monotonic()
            if left <= 0 or "late" in (reply := self.ask("call", left, name, args, *how)):
                raise Lost("timed out")
            if "failed" in reply:
                return {"error": reply["failed"], "parameters": [], "printed": ""}
            return dict(reply["value"])

        try:
            defined = self.ask("restore", GRACE, name, source, scope).get("value")
            mistake = judge(Attempt(name, observe)) if defined else None
        except Lost as lost:
            late = f"The check did not end within {self.limit / 4:g} s."
            return str(lost), late if str(lost) == "timed out" else f"{name} made Python stop."
        except Exception as error:  # A reply can be anything, and must not stop the marking.
            return "wrong", f"What {name} returned could not be judged: {error!r}"[:600]
        if defined and mistake != f"{name} {BLANK}":
            return ("wrong", mistake) if mistake else ("correct", "")
        return ("blank" if defined else "missing"), ""


def _binding(name: str) -> str:
    """A pattern for code that gives a name its value."""
    return rf"\b(def|class|import)\b[\w ,.]*\b{name}\b|\b{name}\s*=(?!=)"


def typed_answer(notebook: NotebookNode, label: str, given: dict[str, str]) -> tuple[str, str]:
    """Collect what was typed into an exercise's cell, after it, or in its cell for the answer.

    ``given`` maps the id of each of the book's own cells to its text.
    """
    typed, found, following = [], False, False
    for cell in notebook.cells:
        if label in LABEL.findall(cell.source):
            found = following = True
            question = _question(label, given)
            known = {line.strip() for line in question.splitlines()}
            lines = cell.source.splitlines() if question else cell.source.split("::::")[-1:]
            typed.append("\n".join(line for line in lines if line.strip() not in known))
        elif cell.get("id") == f"answer-{label}":
            found = True
            typed.append(cell.source)
        elif cell.get("id") in given or NEXT_PART.search(cell.source):
            following = False
        elif following:
            typed.append(cell.source)
    if not found:
        return "missing", "The notebook does not hold this exercise."
    text = "\n\n".join(filter(None, (part.replace(PROMPT, "").strip() for part in typed)))
    return ("to read" if text else "blank"), text


def words_beside_code(notebook: NotebookNode, label: str, given: dict[str, str]) -> str:
    """Collect the prose that was typed under a coding exercise."""
    prose = NotebookNode(cells=[cell for cell in notebook.cells if cell.cell_type != "code"])
    if is_reworded(notebook, label, given):  # Then the question would pass for an answer.
        given = {key: text for key, text in given.items() if label not in LABEL.findall(text)}
    result, text = typed_answer(prose, label, given)
    return text if result == "to read" else ""


def is_reworded(notebook: NotebookNode, label: str, given: dict[str, str]) -> bool:
    """Say whether a notebook asks an exercise in other words than the book now does."""
    asked = [cell.source for cell in notebook.cells if label in LABEL.findall(cell.source)]
    question = _question(label, given).partition(":::{admonition} Hint")[0]
    return bool(asked) and any(line.strip() not in asked[0] for line in question.splitlines())


def _question(label: str, given: dict[str, str]) -> str:
    return next((text for text in given.values() if label in LABEL.findall(text)), "")

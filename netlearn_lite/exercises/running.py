"""Calling a student's function once, and noting what it did.

What comes back is plain data. So when a class is marked, this file runs in a sandbox beside the
student's code, and the checks run outside it.
"""

import contextlib
import copy
import dis
import inspect
import io
import numbers
import sys
import traceback
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

import numpy as np

LIBRARY = "netlearn_lite"
_FREE = {"binary_kl", "kl_upper"}  # An exercise that forbids the library still lends these.
_OURS = tuple(f"{__package__}.{name}." for name in ("helpers", "samples"))


def observe(
    function: Callable[..., Any], args: Sequence[Any], forbidden: Sequence[str], meter: str
) -> dict[str, Any]:
    """Call the function on a copy of ``args``.

    With the ``meter`` "calls", watch for what is forbidden; with "memory", note the peak; and
    with "work", count what is done.
    """
    seen: dict[str, Any] = {"parameters": list(inspect.signature(function).parameters)}
    printed, args = io.StringIO(), copy.deepcopy(args)
    watch = {
        "calls": _watching(function, forbidden, seen),
        "memory": _weighing(seen),
        "work": _counting(function, seen),
    }[meter]
    try:
        with contextlib.redirect_stdout(printed), np.errstate(all="ignore"), watch:
            result = function(*args)
        seen["result"] = _plain(result)
    except (Exception, SystemExit) as error:
        seen["error"] = describe(error, function)
    return seen | {"printed": printed.getvalue()[:2000], "blank": _is_blank(function)}


def describe(error: BaseException, function: Callable[..., Any]) -> str:
    """Name an error, and the last of the student's own lines that it passed through."""
    own = getattr(inspect.unwrap(function), "__globals__", None)
    frames = traceback.extract_tb(error.__traceback__)
    homes = [frame.f_globals for frame, _ in traceback.walk_tb(error.__traceback__)]
    lines = [line for line, home in zip(frames, homes, strict=False) if home is own]
    where = f"\nAt line {lines[-1].lineno}: {lines[-1].line}" if lines else ""
    return f"{type(error).__name__}: {str(error)[:600]}{where}"


def _plain(value: Any) -> Any:
    """Reduce a result to numbers, lists and None. Anything else becomes its description."""
    if hasattr(value, "__array__") and not isinstance(value, type):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if value is None or value is Ellipsis:
        return None
    if isinstance(value, int):
        return value
    return float(value) if isinstance(value, numbers.Real) else {"other": repr(value)[:200]}


def _is_blank(function: Callable[..., Any]) -> bool:
    """Say whether a function's body is still only a docstring and dots."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    steps = {step.opname for step in dis.get_instructions(code)} if code else {"CALL"}
    return steps <= {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


@contextlib.contextmanager
def _weighing(seen: dict[str, Any]) -> Iterator[None]:
    tracemalloc.start()
    try:
        yield
    finally:
        seen["megabytes"] = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()


@contextlib.contextmanager
def _counting(function: Any, seen: dict[str, Any]) -> Iterator[None]:
    """Add up the bytes that each of the student's lines fills, and 8 for the line itself.

    A loop shows in the lines, and NumPy's work in the bytes. Neither depends on the clock.
    """
    own, held = getattr(inspect.unwrap(function), "__globals__", None), 0
    seen["work"] = 8

    def count(frame: FrameType, *_: Any) -> Any:
        nonlocal held
        if frame.f_globals is not own:
            return None
        now, peak = tracemalloc.get_traced_memory()
        seen["work"] += 8 + peak - held
        held = now
        tracemalloc.reset_peak()
        return count

    before = sys.gettrace()
    with _weighing(seen):
        sys.settrace(count)
        try:
            yield
        finally:
            sys.settrace(before)


@contextlib.contextmanager
def _watching(function: Any, forbidden: Sequence[str], seen: dict[str, Any]) -> Iterator[None]:
    """Note the first forbidden call, and the number of unknowns in each linear program."""
    own = getattr(inspect.unwrap(function), "__globals__", None)
    packages = (f"{__package__}.", *(f"{name}." for name in forbidden))

    def is_excused(frame: FrameType | None) -> bool:
        """An import runs code that the student never called, and so does what we lend."""
        while frame and frame.f_code is not observe.__code__:
            module, name = str(frame.f_globals.get("__name__")), frame.f_code.co_name
            is_lent = module.startswith(LIBRARY) and name in _FREE and name not in forbidden
            if is_lent or module.endswith(("importlib._bootstrap", "_frozen_importlib")):
                return True
            frame = frame.f_back
        return False

    def notice(frame: FrameType, event: str, builtin: Any) -> None:
        if event == "call" and frame.f_globals is not own and frame.f_globals is not globals():
            module, name = f"{frame.f_globals.get('__name__')}.", frame.f_code.co_name
        elif event == "c_call" and frame.f_globals is own:
            module, name = f"{builtin.__module__}.", builtin.__name__
        else:
            return
        if name == "linprog" and "c" in frame.f_locals:
            seen["unknowns"] = int(np.size(frame.f_locals["c"]))
        is_barred = name in forbidden or module.startswith(packages) > module.startswith(_OURS)
        if is_barred and "shortcut" not in seen and not is_excused(frame):
            seen["shortcut"] = module + name

    before = sys.getprofile()
    sys.setprofile(notice)
    try:
        yield
    finally:
        sys.setprofile(before)

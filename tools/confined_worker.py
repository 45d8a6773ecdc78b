"""What runs inside the sandbox: a student's statements, and then calls of their functions.

It holds no check and gives no verdict. See ``confined.py``.
"""

import ast
import json
import linecache
import os
import pickle
import resource
import signal
from typing import Any

MEMORY = 4 * 2**30
PROCESSES = 256


class OutOfTime(BaseException):
    """Not an Exception, so that a student's ``except Exception`` lets it pass."""


def interrupt(*_: Any) -> None:
    raise OutOfTime


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    for kind, most in [(resource.RLIMIT_AS, MEMORY), (resource.RLIMIT_NPROC, PROCESSES)]:
        resource.setrlimit(kind, (most, most))
    signal.signal(signal.SIGALRM, interrupt)

    from IPython.core.interactiveshell import InteractiveShell

    from netlearn_lite import exercises
    from netlearn_lite.exercises.running import observe

    exercises.check = lambda attempt: None
    names = InteractiveShell.instance().user_ns

    def run(file: str, cell: str, place: int) -> None:
        linecache.cache[file] = (len(cell), None, cell.splitlines(True), file)
        statement = ast.Module([ast.parse(cell).body[place]], [])
        exec(compile(statement, file, "exec"), names)

    kept: dict[str, dict[str, Any]] = {}

    def restore(name: str, source: str, scope: str) -> bool:
        """Take a function as it was at one moment, and all other names as they were at another."""
        names.clear()
        names.update(kept[scope] | {name: kept[source].get(name)})
        return callable(names[name])

    actions: dict[str, Any] = {
        "run": run,
        "keep": lambda moment: kept.update({moment: dict(names)}),
        "restore": restore,
        "call": lambda name, *how: observe(names[name], *how),
    }
    while True:
        action, seconds, *arguments = pickle.load(requests)
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            try:
                reply = {"value": actions[action](*arguments)}
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except OutOfTime:
            reply = {"late": True}
        except BaseException as error:
            reply = {"failed": f"{type(error).__name__}: {error}"[:600]}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()

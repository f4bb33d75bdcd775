"""Runs programs under an audit hook, and prints what each one tried to do.

Standard input holds a JSON list of programs. The working directory is a throwaway one, and the hook stops whatever
would reach beyond it.
"""

import contextlib
import io
import json
import os
import pathlib
import signal
import sys
import warnings
from typing import Any

TREE = pathlib.Path.cwd()
FILES = ["a", "b", "c", "first", "second", "d/a", "d/b", "d/c"]
events: list[str] | None = None


def describe(event: str, arguments: tuple[Any, ...]) -> list[str]:
    if event == "os.listdir":
        return [f"list {arguments[0]}"]
    if event != "open":
        return [event]
    path, _, flags = arguments
    verbs = {os.O_RDONLY: ["read"], os.O_WRONLY: ["write"], os.O_RDWR: ["read", "write"]}
    return [f"{verb} {path}" for verb in verbs[flags & os.O_ACCMODE]]


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if events is None or (event == "exec" and arguments[0].co_filename == "<program>"):
        return
    events.extend(describe(event, arguments))
    if event not in ("open", "os.listdir") or not os.path.abspath(arguments[0]).startswith(str(TREE)):
        raise PermissionError(event)


def run(source: str) -> list[str]:
    global events
    try:
        code = compile(source.encode(), "<program>", "exec")
    except SyntaxError:
        return []
    seen: list[str] = []
    events = seen
    # A loop over a list that it extends would never end.
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
        exec(code, {"__name__": "__main__"})
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    events = None
    return sorted(set(seen))


def main() -> None:
    (TREE / "d").mkdir()
    for name in FILES:
        (TREE / name).touch()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    sys.addaudithook(audit)
    print(json.dumps([run(source) for source in json.load(sys.stdin)]))


main()

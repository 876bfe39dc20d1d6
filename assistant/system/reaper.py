"""The program behind `children.Reaper`. It runs as a script, to start fast."""

import contextlib
import json
import shutil
import sys

import psutil


def main() -> None:
    # A Process remembers its start time, so a reused ID is never killed.
    watched: dict[int | str, psutil.Process | None] = {}
    for line in sys.stdin:
        verb, item = json.loads(line)
        if verb == "forget":
            watched.pop(item, None)
            continue
        with contextlib.suppress(psutil.Error):
            watched[item] = psutil.Process(item) if isinstance(item, int) else None
    for parent in filter(None, watched.values()):
        with contextlib.suppress(psutil.Error):
            for process in (*parent.children(recursive=True), parent):
                with contextlib.suppress(psutil.Error):
                    process.kill()
    for item in watched:
        if isinstance(item, str):
            shutil.rmtree(item, ignore_errors=True)


if __name__ == "__main__":
    main()

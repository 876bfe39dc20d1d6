"""Kills child processes and removes scratch folders once the tool has died.

`children.Reaper` runs this file as a script. It imports nothing of the tool, to start fast.
"""

import contextlib
import json
import os
import shutil
import sys

import psutil


def end_family(pid: int, leader: psutil.Process | None) -> None:
    """Kill a process that leads a session of its own, and all that it started.

    Its session holds even the orphans. `leader` remembers its start time, so that nothing is
    killed where its ID has been reused.
    """
    if psutil.pid_exists(pid) and not (leader and leader.is_running()):
        return
    killed: set[psutil.Process] = set()
    # One of them may start another in the meantime.
    while family := {*descendants_of(leader), *_session(pid)} - killed:
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        killed |= family


def end_started_with(folder: str) -> None:
    """Kill the process from `start_apart` whose environment names this folder, and its family."""
    for process in psutil.process_iter() if sys.platform != "win32" else ():
        with contextlib.suppress(OSError, psutil.Error):
            leads_a_session = os.getsid(process.pid) == process.pid
            if leads_a_session and any(folder in value for value in process.environ().values()):
                end_family(process.pid, process)


def process_of(pid: int) -> psutil.Process | None:
    try:
        return psutil.Process(pid)
    except psutil.Error:
        return None


def descendants_of(leader: psutil.Process | None) -> list[psutil.Process]:
    """Return the process and all its descendants, or nothing if it is gone."""
    try:
        return [leader, *leader.children(recursive=True)] if leader else []
    except psutil.Error:
        return []


def _session(pid: int) -> list[psutil.Process]:
    """Return the processes in the session that this process leads."""
    members = []
    for other in psutil.pids() if sys.platform != "win32" else ():
        with contextlib.suppress(OSError, psutil.Error):
            members += [psutil.Process(other)] if other and os.getsid(other) == pid else []
    return members


def main() -> None:
    """Watch what standard input names. When it closes, clean up whatever is still watched."""
    watched: dict[int | str, psutil.Process | None] = {}
    starting: set[str] = set()
    for line in sys.stdin:
        verb, item = json.loads(line)
        if verb == "starting":
            starting.add(item)
        elif verb == "started":
            starting.discard(item)
        elif verb == "forget":
            watched.pop(item, None)
        else:
            watched[item] = process_of(item) if isinstance(item, int) else None
    for folder in starting:
        end_started_with(folder)
    for item, leader in watched.items():
        if isinstance(item, int):
            end_family(item, leader)
    for item in watched:
        if isinstance(item, str):
            shutil.rmtree(item, ignore_errors=True)


if __name__ == "__main__":
    main()

"""Notes for the closing lines of `.ci/run`: what tests ran on, what they lacked, what skipped."""

import os


def note(kind, text):
    if path := os.environ.get("TEST_PARTS_FILE"):
        with open(path, "a") as file:
            file.write(f"{kind}: {text}\n")


def note_part(name, present=True):
    note("Ran on" if present else "Lacked", name)
    return present

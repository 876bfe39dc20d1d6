"""Lists the real plugins and hosts that tests ran on, or lacked. `.ci/run` ends with the list."""

import os


def note(kind, text):
    if path := os.environ.get("TEST_PARTS_FILE"):
        with open(path, "a") as file:
            file.write(f"{kind}: {text}\n")


def note_part(name, present=True):
    note("Ran on" if present else "Lacked", name)
    return present

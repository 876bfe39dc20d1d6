"""Starts a language host with the user's own environment. It runs as a script, to start fast.

Its arguments are a file to create, as proof that it ran, and the host's command line. That file
lists the files that the CLI made for an ESC environment.
"""

import json
import os
import signal
import subprocess
import sys

VARIABLE = "ASSISTANT_PROGRAM_ENV"
"""JSON: for each variable, the value that the CLI was given and the user's. Null is unset."""


def is_esc_file(path: str) -> bool:
    prefix, _, number = os.path.basename(path).partition("-")  # noqa: PTH119 - pathlib loads slowly
    return prefix == "esc" and number.isdecimal() and os.path.isabs(path)  # noqa: PTH117


def main() -> None:
    marker, *command = sys.argv[1:]
    env = dict(os.environ)
    changes = json.loads(env.pop(VARIABLE))
    inherited = {given for given, _ in changes.values()}
    made = [value for value in env.values() if is_esc_file(value) and value not in inherited]
    for name, (given, own) in changes.items():
        # A third value is the CLI's own doing, as from an ESC environment, and stays.
        if env.get(name) in (given, None) or name == "LC_CTYPE":
            env.pop(name, None)
            env |= {} if own is None else {name: own}
    with open(marker, "ab") as file:
        file.writelines(os.fsencode(path) + b"\n" for path in made)
    if sys.platform == "win32":
        sys.exit(subprocess.call(command, env=env))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited.
    os.execve(command[0], command, env)


if __name__ == "__main__":
    main()

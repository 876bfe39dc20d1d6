"""Starts a language host with the user's own environment. It runs as a script, to start fast.

Its arguments are a file to create, as proof that it ran, and the host's command line.
"""

import json
import os
import signal
import subprocess
import sys

VARIABLE = "ASSISTANT_PROGRAM_ENV"
"""JSON: for each variable, the value that the CLI was given and the user's. Null is unset."""


def main() -> None:
    marker, *command = sys.argv[1:]
    env = dict(os.environ)
    changes = json.loads(env.pop(VARIABLE))
    for name, (given, own) in changes.items():
        # Any other value was set by the CLI itself, as from an ESC environment, and stays.
        if env.get(name) in (given, None) or name == "LC_CTYPE":
            env.pop(name, None)
            env |= {} if own is None else {name: own}
    os.close(os.open(marker, os.O_CREAT | os.O_WRONLY, 0o600))
    if sys.platform == "win32":
        sys.exit(subprocess.call(command, env=env))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited.
    os.execve(command[0], command, env)


if __name__ == "__main__":
    main()

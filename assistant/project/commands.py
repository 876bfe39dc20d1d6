"""Runs a package manager or git, and turns its failure into an error that a user can act on."""

import shutil
import subprocess
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Final

from assistant.model.errors import InputError
from assistant.model.redaction import Redactor
from assistant.model.shell import command_line
from assistant.system.children import (
    FOLDER_VARIABLE,
    Reaper,
    end_process_tree,
    start_apart,
    text_of,
)

_SHOWN_LINES: Final = 6
_LOOKUP_SECONDS: Final = 180


@dataclass(frozen=True)
class Command:
    """A command, and the folder to run it in."""

    folder: Path
    words: tuple[str, ...]

    def __str__(self) -> str:
        return command_line(self.words)

    def ask(self, env: Mapping[str, str], advice: str = "") -> str:
        """Run a command that only reads, with a deadline, and return its output."""
        return self._output(self._start(env, advice), advice, _LOOKUP_SECONDS)

    def run(self, env: Mapping[str, str], advice: str = "") -> str:
        """Run a command that changes files. It is killed if this process dies."""
        with closing(Reaper()) as reaper, reaper.private_folder() as folder:
            start = partial(self._start, {**env, FOLDER_VARIABLE: str(folder)}, advice)
            process = reaper.start(start, folder)
            try:
                return self._output(process, advice, None)
            finally:
                if process.returncode is not None:  # Or else closing the reaper kills it.
                    reaper.forget(process.pid)

    def _output(
        self, process: "subprocess.Popen[bytes]", advice: str, seconds: float | None
    ) -> str:
        with process:
            try:
                output, errors = map(text_of, process.communicate(timeout=seconds))
            except subprocess.TimeoutExpired:
                end_process_tree(process.pid)
                raise InputError(f"`{self}` gave no answer in {seconds} seconds", advice) from None
            except BaseException:
                end_process_tree(process.pid)
                raise
        if process.returncode:
            lines = [*filter(None, map(str.strip, f"{output}\n{errors}".splitlines()))]
            said = Redactor().text(" | ".join(lines[-_SHOWN_LINES:]))
            raise InputError(f"`{self}` failed with exit {process.returncode}: {said}", advice)
        return output

    def _start(self, env: Mapping[str, str], advice: str) -> "subprocess.Popen[bytes]":
        name, *arguments = self.words
        # `which` also finds the .cmd launchers of Windows.
        program = shutil.which(
            name if Path(name).name == name else self.folder / name, path=env.get("PATH")
        )
        if program is None:
            raise InputError(f"The command {name} was not found", advice)
        try:
            return start_apart(
                [str(program), *arguments],
                cwd=self.folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise InputError(f"{name} cannot be run: {error.strerror}", advice) from None

"""Reads the releases that a command names, and opens the state that it looks at."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from assistant.cli.arguments import as_usage
from assistant.cli.terminal import Terminal
from assistant.engine.cli import open_stack
from assistant.model.errors import StackNotFoundError
from assistant.program.project import Project, project_folders
from assistant.project.choosing import Chooser, Move, Request, parse_requests
from assistant.project.packages import Packages
from assistant.upgrade.deployed import StateAndPlugins, open_sources
from assistant.upgrade.options import Options, named_release


def release_from(text: str) -> tuple[str, str]:
    """Parse `PROVIDER@VERSION`. Anything else is wrong usage: exit 2."""
    with as_usage("PROVIDER@VERSION"):
        return named_release(text)


def requests_from(texts: Sequence[str]) -> list[Request]:
    """Parse `aws`, `aws@7`, `aws@7.20.0` or `aws@latest`. Anything else is wrong usage: exit 2."""
    with as_usage("PROVIDER[@VERSION]"):
        return parse_requests(texts)


def releases_for(
    terminal: Terminal, cwd: Path | None, requests: Sequence[Request], options: Options
) -> list[tuple[str, str]]:
    """The name and exact version of each package, then of those that must move with them.

    The project at `cwd` decides, or else the first one under it that lists the packages. Exact
    versions need no project.
    """
    each = (Packages(project, os.environ) for project in _projects_at(cwd))
    packages = next((one for one in each if all(r.name in one.listed for r in requests)), None)
    if packages is None and all(request.is_exact for request in requests):
        return [(request.name, request.version) for request in requests]
    packages = packages or Packages(Project.find(cwd or Path()), os.environ)
    return [(move.name, move.new) for move in moves_for(terminal, packages, requests, options)]


def moves_for(
    terminal: Terminal, packages: Packages, requests: Sequence[Request], options: Options
) -> list[Move]:
    """Chooses the releases, and says which it chose where the user did not spell them out."""
    terminal.progress("Choosing the releases")
    chooser = Chooser(packages, options.recipes)
    moves = chooser.moves(requests)
    for move in moves:
        if str(move) not in map(str, requests):
            why = "".join(f"; {reason}" for reason in move.reasons)
            terminal.say(f"Chose {move.name} {move.new}{why}.")
    for warning in chooser.warnings:
        terminal.say(warning, "yellow")
    return moves


def _projects_at(cwd: Path | None) -> list[Project]:
    try:
        return [Project.find(cwd)] if cwd else []
    except StackNotFoundError:
        return list(map(Project.find, project_folders(cwd or Path())))


def sources_from(
    terminal: Terminal, cwd: Path, stack: str | None, state: Path | None
) -> AbstractContextManager[StateAndPlugins]:
    """Open the state file, or else the stack, together with its plugins."""
    return open_sources(state or open_stack(cwd, stack), terminal.progress, cwd)

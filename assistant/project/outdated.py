"""`outdated`: each package's present, newest and recommended release. It changes nothing."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from assistant.engine.cli import StackHandle, open_workspace, stack_names
from assistant.forecast.forecasting import forecasted, unaffected
from assistant.model.base import Model
from assistant.model.errors import AssistantError, InputError, PluginError
from assistant.model.release import version_key
from assistant.model.report import Problem
from assistant.program.project import Project, project_folders
from assistant.project.choosing import Chooser, Move, Request
from assistant.project.forecasts import Cost, newest_safe
from assistant.project.packages import Packages
from assistant.reports.outline import count
from assistant.upgrade.deployed import StateAndPlugins, open_sources
from assistant.upgrade.options import Options, Progress, StrPath, paths, silent


class OutdatedPackage(Model):
    """One package of one project, with its present, newest and recommended release."""

    name: str
    current: str
    latest: str
    recommended: str
    """The same as `current` where there is nothing to move to."""
    moves_with: tuple[str, ...] = ()
    """The other releases that the recommended one requires, as in `awsx@3.1.0`."""
    reasons: tuple[str, ...] = ()
    project: str = ""
    folder: str = "."
    """The project's folder, from the one that was searched."""
    cost: Cost | None = None
    """What the forecasts say about the recommended release, if they were run."""


class PackageGroup(Model):
    """Packages of one project that belong in one upgrade."""

    name: str
    """The project and the first package, as in `infra/aws`. It can end a branch's name."""
    folder: str
    releases: tuple[str, ...]


class Outdated(Model):
    """The result of `outdated`."""

    format_version: Literal[1] = 1
    packages: tuple[OutdatedPackage, ...] = ()
    groups: tuple[PackageGroup, ...] = ()
    errors: tuple[Problem, ...] = ()

    def exit_code(self) -> int:
        """1 if a project or a package could not be looked at, else 0."""
        return 1 if self.errors else 0


def outdated(
    folder: StrPath = ".",
    *,
    forecast: bool = False,
    recipes: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
) -> Outdated:
    """Look up the packages of every project under `folder`, or of the project that it is in.

    It asks each project's package manager, and needs no stack. `forecast` also runs the forecast on
    each stack, and recommends the newest release that leaves nothing to decide.
    """
    root, options = Path(folder), Options(recipes=paths(recipes))
    results = []
    for found in list(project_folders(root)) or [Project.find(root).folder]:
        place = Path(os.path.relpath(found, root)).as_posix()
        try:
            packages = Packages(Project.find(found), os.environ)
            results.append(survey(packages, options, progress or silent, place, forecast=forecast))
        except AssistantError as error:
            results.append(Outdated(errors=(_problem(place, error),)))
    return Outdated(
        packages=tuple(package for result in results for package in result.packages),
        groups=tuple(group for result in results for group in result.groups),
        errors=tuple(error for result in results for error in result.errors),
    )


def survey(
    packages: Packages,
    options: Options,
    progress: Progress,
    folder: str = ".",
    *,
    forecast: bool = False,
) -> Outdated:
    """Look up the packages of one project."""
    project = packages.project.name
    progress(f"Looking up the packages of {project}")
    packages.look_up_versions()
    errors, names = [], []
    for name in packages.listed:
        try:
            if packages.versions(name) and packages.current(name):
                names.append(name)
            else:
                raise InputError("No release was found that the project allows")
        except AssistantError as error:
            errors.append(_problem(f"{project}, {name}", error))
    chooser = Chooser(packages, options.recipes, known=names)
    moves = chooser.recommended(names)
    forecasts = _Forecasts(chooser, options, progress)
    if forecast:
        try:
            moves = forecasts.stepped_back(moves)
        except AssistantError as error:
            errors.append(_problem(project, error))
    chooser.ceilings = {move.name: move.new for move in moves}
    rows = []
    for move in moves:
        together = chooser.moves([Request(move.name, move.new)])[1:] if move.new != move.old else []
        reasons = [*forecasts.reasons.get(move.name, ()), *move.reasons]
        reasons += [other.reasons[0] for other in together]
        rows.append(
            OutdatedPackage(
                name=move.name,
                current=move.old,
                latest=max(move.old, packages.versions(move.name)[-1], key=version_key),
                recommended=move.new,
                moves_with=tuple(map(str, together)),
                reasons=tuple(dict.fromkeys(reasons)),
                project=project,
                folder=folder,
                cost=forecasts.costs.get((move.name, move.new)),
            )
        )
    return Outdated(packages=tuple(rows), groups=tuple(_groups(rows)), errors=tuple(errors))


@dataclass
class _Forecasts:
    """Forecasts the recommended releases, for `--forecast`, and remembers what each costs."""

    chooser: Chooser
    options: Options
    progress: Progress
    costs: dict[tuple[str, str], Cost] = field(default_factory=dict)
    reasons: dict[str, list[str]] = field(default_factory=dict)

    def stepped_back(self, moves: Sequence[Move]) -> list[Move]:
        """Recommend older releases until no forecast leaves a resource to decide on."""
        packages = self.chooser.packages
        workspace = open_workspace(packages.project.folder, packages.env)
        with ExitStack() as exits:
            stacks = [
                exits.enter_context(open_sources(StackHandle(name, workspace), self.progress))
                for name in stack_names(workspace)[0]
            ]
            while unsafe := next((m for m in moves if not self._is_safe(stacks, m, m.new)), None):
                name, left = unsafe.name, self.costs[unsafe.name, unsafe.new].decisions
                reason = (
                    f"not {unsafe.new}: its forecast leaves {count(left, 'resource')} to decide on"
                )
                self.reasons.setdefault(name, []).append(reason)
                self.chooser.ceilings[name] = newest_safe(
                    self.chooser.candidates(name, unsafe.new),
                    partial(self._is_safe, stacks, unsafe),
                )
                moves = self.chooser.recommended(move.name for move in moves)
        return list(moves)

    def _is_safe(self, stacks: Sequence[StateAndPlugins], move: Move, version: str) -> bool:
        if version == move.old or not stacks:
            return True
        if (move.name, version) not in self.costs:
            reports = [
                unaffected(one, move.name, version)
                or forecasted(one, move.name, version, self.options)
                for one in stacks
            ]
            for problem in (problem for report in reports for problem in report.errors):
                message = f"The forecast for {move.name} {version} is incomplete. {problem.message}"
                raise PluginError(message, problem.advice)
            self.costs[move.name, version] = Cost.of(version, reports)
        return not self.costs[move.name, version].decisions


def _groups(rows: Sequence[OutdatedPackage]) -> Iterator[PackageGroup]:
    """Group the packages that must move together."""
    groups: list[set[str]] = []
    for row in (row for row in rows if row.recommended != row.current):
        releases = {f"{row.name}@{row.recommended}", *row.moves_with}
        linked = [group for group in groups if group & releases]
        groups = [*(group for group in groups if group not in linked), releases.union(*linked)]
    for ordered in sorted(sorted(group, key=_name_in) for group in groups):
        name = re.sub(r"[^\w/-]+", "-", f"{rows[0].project}/{_name_in(ordered[0])}")
        yield PackageGroup(name=name, folder=rows[0].folder, releases=tuple(ordered))


def _name_in(release: str) -> str:
    return release.partition("@")[0]


def _problem(subject: str, error: AssistantError) -> Problem:
    return Problem.of(error).model_copy(update={"message": f"{subject}: {error.message}"})

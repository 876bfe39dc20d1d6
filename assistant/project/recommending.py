"""Picks the release to recommend among those that a registry offers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from assistant.codemod.sources import read_sources
from assistant.engine import exports
from assistant.engine.cli import Cli, open_workspace, stack_names
from assistant.model.errors import AssistantError
from assistant.model.patterns import fits, is_pattern
from assistant.model.recipe import KnownIssue
from assistant.model.release import in_range
from assistant.project.packages import Packages
from assistant.recipes.loading import load_recipes


@dataclass
class Recommender:
    """Judges releases by their known issues, and by the types that the project uses."""

    packages: Packages
    recipes: Sequence[Path] = ()

    def best(self, name: str, versions: Sequence[str]) -> tuple[str, list[str], list[str]]:
        """Choose the newest version with no known fault, or else the newest with the fewest.

        Returns it, the reasons against the newest version if that is another, and its own faults.
        """
        objections: dict[str, list[str]] = {}
        for version in reversed(versions):
            objections[version] = self._objections(name, version)
            if not objections[version]:
                break
        chosen = min(objections, key=lambda version: len(objections[version]))
        newest = versions[-1]
        why_not = [f"not {newest}: {text}" for text in objections[newest] if chosen != newest]
        return chosen, why_not, [f"{chosen}: {text}" for text in objections[chosen]]

    def _objections(self, name: str, version: str) -> list[str]:
        """List the faults that the project would get by moving to this version."""
        current = self.packages.current(name) or ""
        if version == current:
            return []
        found = [
            f"{issue.summary} ({issue.link})"
            for issue in self._issues(name)
            if in_range(version, issue.versions)
            and not in_range(current, issue.versions)
            # A repair removes false changes, so they count only where a later release is fixed.
            and (issue.symptom != "churn" or issue.fixed)
            and any(map(self._uses, issue.types))
        ]
        # The first release of a major can lack types by accident.
        if current and version.endswith(".0.0") and not found:
            found += self._lacking(name, current, version)
        return found

    def _lacking(self, name: str, current: str, version: str) -> list[str]:
        """Say which types in use this version lacks, if any."""
        try:
            old, new = (self.packages.types(name, one) for one in (current, version))
        except AssistantError as error:
            return [f"it may lack types that the project uses. {error.message}"]
        gone = sorted(filter(self._uses, old - new))
        return [f"it lacks {', '.join(gone)}, which the project uses"] if gone else []

    def _issues(self, name: str) -> list[KnownIssue]:
        numbering = self.packages.dependency(name).release.numbering
        issues = load_recipes([name], self.recipes).known_issues
        return [one for one in issues if (one.provider, one.numbering) == (name, numbering)]

    def _uses(self, pattern: str) -> bool:
        """True if a file of the program names the type and its module, or a stack holds it."""
        if is_pattern(pattern):
            return not self._deployed or any(fits(pattern, token) for token in self._deployed)
        _, module, name = f"{pattern}::".split(":")[:3]
        words = {name, module.partition("/")[0]} - {"index"}
        return any(words <= in_file for in_file in self._words) or pattern in self._deployed

    @cached_property
    def _words(self) -> list[set[str]]:
        texts = read_sources(self.packages.project).program.values()
        return [set(re.findall(r"\w+", text)) for text in texts]

    @cached_property
    def _deployed(self) -> set[str]:
        """The types in the stacks that can be read. Only state names a component's children."""
        types: set[str] = set()
        with suppress(AssistantError):
            workspace = open_workspace(self.packages.project.folder, self.packages.env)
            for stack in stack_names(workspace)[0]:
                with suppress(AssistantError):
                    state = exports.export(Cli(workspace, stack)).state
                    types |= {entry.type for entry in state.resources}
        return types

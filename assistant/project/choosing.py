"""Turns `aws`, `aws@7` or `aws@latest` into exact releases, and adds what must move with them."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Final

from assistant.model.errors import InputError
from assistant.model.release import version_key
from assistant.project.packages import Packages
from assistant.project.ranges import Range
from assistant.project.recommending import Recommender

_REQUEST: Final = re.compile(r"(\w[\w.-]*)(?:@(latest|v?\d{1,9}|v?\d+\.\d+\.\d+[\w.+-]*))?")


@dataclass(frozen=True)
class Request:
    """A package that the user named, with as much of its version as they gave."""

    name: str
    version: str = ""
    """An exact version, a major, `latest`, or empty for the recommended release."""

    @classmethod
    def parse(cls, text: str) -> "Request":
        found = _REQUEST.fullmatch(text)
        if found is None or re.fullmatch(r"v?[\d.]+", found[1]):
            raise InputError(
                f"{text!r} names no release", "Write it as aws, aws@7, aws@7.20.0 or aws@latest."
            )
        return cls(found[1], (found[2] or "").removeprefix("v"))

    @property
    def is_exact(self) -> bool:
        return "." in self.version

    def is_met_by(self, version: str) -> bool:
        """True if an upgrade to this version is what the user asked for."""
        return self.version in ("", "latest", version, str(version_key(version).major))

    def __str__(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name


def parse_requests(texts: str | Iterable[str]) -> list[Request]:
    """Parse arguments such as `aws@7`. Raises InputError, also if a package is named twice."""
    requests = list(dict.fromkeys(map(Request.parse, [texts] if isinstance(texts, str) else texts)))
    names = [request.name for request in requests]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{twice} is named twice, with different versions", "Name it once.")
    return requests


@dataclass(frozen=True)
class Move:
    """One package's move from its present release to the chosen one, with the reasons."""

    name: str
    old: str
    """The project's present version, or empty if that is not known."""
    new: str
    reasons: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}@{self.new}"


class NoFitError(InputError):
    """The packages' requirements contradict each other."""


@dataclass(frozen=True)
class _Conflict:
    """`user` requires a release of `needed` that the project would not have."""

    user: str
    needed: str
    allowed: Range
    text: str


@dataclass
class Chooser:
    """Chooses releases that satisfy the user's requests, and each other's requirements."""

    packages: Packages
    recipes: Sequence[Path] = ()
    ceilings: dict[str, str] = field(default_factory=dict)
    """The newest release to consider, by package."""
    known: Sequence[str] | None = None
    """The packages that the registry answers for. By default, all that the project lists."""
    warnings: list[str] = field(default_factory=list)

    def moves(self, requests: Sequence[Request]) -> list[Move]:
        """Choose a release of each named package, then of those that must move with them."""
        pools = {request.name: self._pool(request) for request in requests}
        moves = {
            name: Move(name, self.packages.dependency(name).version or "", pool[0])
            if request.is_exact
            else self._best(name, pool)
            for request, (name, pool) in zip(requests, pools.items(), strict=True)
        }
        try:
            return self._settled(dict(moves), pools)
        except NoFitError:
            raise
        except InputError as error:
            # An exact release needs no registry, and the install still refuses a conflict.
            if not all(request.is_exact for request in requests):
                raise
            self.warnings.append(f"Other packages may have to move too. {error.message}.")
            return list(moves.values())

    def recommended(self, names: Iterable[str]) -> list[Move]:
        """Choose the best release of each package, or older ones until they work together."""
        moves = {name: self._best(name, self.candidates(name)) for name in names}
        pools = {name: self.candidates(name, move.new) for name, move in moves.items()}
        return self._settled(moves, pools)

    def candidates(self, name: str, newest: str | None = None) -> list[str]:
        """The project's own release and the later ones, oldest first."""
        current, newest = self.packages.current(name), newest or self.ceilings.get(name)
        later = (
            version
            for version in self.packages.versions(name)
            if version_key(version) > version_key(current or "")
            and (newest is None or version_key(version) <= version_key(newest))
        )
        return [*filter(None, [current]), *later]

    @cached_property
    def _recommender(self) -> Recommender:
        return Recommender(self.packages, self.recipes)

    def _pool(self, request: Request) -> list[str]:
        """List the releases that would satisfy a request, oldest first."""
        name, listed = request.name, self.packages.listed
        if request.is_exact:
            return [request.version]
        # Asking a registry about a mistyped name could end in installing a stranger's package.
        if name not in listed and not self.packages.dependency(name).version:
            has = f"It lists: {', '.join(listed)}." if listed else "It lists no provider."
            raise InputError(
                f"The project does not list the package {name}",
                f"{has} Or name an exact release, as in {name}@1.2.3.",
            )
        known = versions = self.candidates(name)
        if request.version.isdigit():
            versions = [v for v in versions if version_key(v).major == int(request.version)]
        if not versions:
            has = f"The project has {known[0]}, and the newest is {known[-1]}." if known else ""
            raise InputError(f"There is no release of {request} to move to", has)
        return versions[-1:] if request.version == "latest" else versions

    def _best(self, name: str, versions: Sequence[str], *reasons: str) -> Move:
        """Choose the recommended one of these versions, and warn of its known faults."""
        version, why, faults = self._recommender.best(name, versions)
        self.warnings += [f"{name} {fault}." for fault in faults]
        return Move(name, self.packages.current(name) or "", version, (*reasons, *why))

    def _settled(self, moves: dict[str, Move], pools: dict[str, list[str]]) -> list[Move]:
        """Change one package's release at a time, until no requirement is broken.

        `pools` holds the releases that each package may still get.
        """
        named, tolerated = set(moves), set[tuple[str, str]]()
        wanted = ", ".join(map(str, moves.values()))
        while conflict := self._conflict(moves, tolerated):
            for name, fitting in self._ways_out(conflict, moves, pools):
                # No release is tried twice, so this ends.
                tried = self._version(name, moves)
                pools[name] = [v for v in self._pool_of(name, pools) if v != tried]
                if fitting := [version for version in fitting if version in pools[name]]:
                    moves[name] = self._best(name, fitting, conflict.text)
                    break
            else:
                if not self.packages.installs_copies:
                    raise NoFitError(
                        f"{wanted} cannot be installed: {conflict.text}",
                        "Name releases that work together. `assistant outdated` lists some.",
                    )
                self.warnings.append(f"{conflict.text}, so it gets a copy of its own.")
                tolerated.add((conflict.user, conflict.needed))
        return [move for move in moves.values() if move.name in named or move.new != move.old]

    def _ways_out(
        self, conflict: _Conflict, moves: Mapping[str, Move], pools: Mapping[str, list[str]]
    ) -> Iterator[tuple[str, list[str]]]:
        """Yield each of the two packages, with its releases that would end the conflict.

        One that has no chosen release yet comes first, so that it is the one to change.
        """
        user, needed = conflict.user, conflict.needed
        for name in (user, needed) if needed in moves else (needed, user):
            pool = self._pool_of(name, pools)
            if name == needed:
                yield name, list(filter(conflict.allowed.allows, pool))
            elif pool:
                yield name, self._working_with(user, pool, needed, self._version(needed, moves))

    def _pool_of(self, name: str, pools: Mapping[str, list[str]]) -> list[str]:
        return pools[name] if name in pools else self.candidates(name)

    def _version(self, name: str, moves: Mapping[str, Move]) -> str:
        return moves[name].new if name in moves else self.packages.current(name) or ""

    def _conflict(
        self, moves: Mapping[str, Move], tolerated: Collection[tuple[str, str]]
    ) -> _Conflict | None:
        """Find a requirement of one package on another that these moves would break."""
        others = self.packages.listed if self.known is None else self.known
        names = list(dict.fromkeys([*moves, *others]))
        versions = {name: self._version(name, moves) for name in names} if len(names) > 1 else {}
        versions = {name: version for name, version in versions.items() if version}
        self.packages.look_up_requirements(versions.items() if len(versions) > 1 else ())
        for user, needed in permutations(versions, 2):
            if moves.keys() & {user, needed} and (user, needed) not in tolerated:
                allowed = self.packages.required_of(needed, user, versions[user])
                if allowed and not allowed.allows(versions[needed]):
                    text = f"{user} {versions[user]} requires {needed} {allowed.text}"
                    return _Conflict(user, needed, allowed, text)
        return None

    def _working_with(self, user: str, pool: list[str], needed: str, version: str) -> list[str]:
        """List the releases of `user` that allow this release of `needed`, oldest first.

        Later releases require later ones, so a binary search finds the newest in a few look-ups.
        The older ones of its major are not looked up, since the one that is picked gets checked.
        """

        def standing(candidate: str) -> int:
            allowed = self.packages.required_of(needed, user, candidate)
            if allowed is None or allowed.allows(version):
                return 0
            return 1 if version_key(allowed.lowest) > version_key(version) else -1

        # The newest release usually fits, and then one look-up is enough.
        end = len(pool) if standing(pool[-1]) < 1 else bisect_right(pool, 0, key=standing)
        if not end or standing(pool[end - 1]):
            return []
        major = version_key(pool[end - 1]).major
        return [one for one in pool[:end] if version_key(one).major == major]

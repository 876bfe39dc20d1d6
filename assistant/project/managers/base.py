"""What the tool needs from a package manager: what a project lists, what exists, and the bump."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from assistant.engine.cli import Cli, open_workspace
from assistant.files.documents import LARGEST_HANDWRITTEN_FILE
from assistant.files.folders import upwards
from assistant.files.text import read_text
from assistant.model.errors import InputError
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.plugins import releases as plugin_releases
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.program.project import Project
from assistant.project.commands import Command
from assistant.project.ranges import Range
from assistant.system.children import Reaper
from assistant.upgrade.session import project_host


@dataclass(frozen=True)
class Dependency:
    """A provider or component package that the project uses."""

    release: Release
    """Its Pulumi name, such as `aws`, and the installed version. That is empty if not known."""
    listed_as: str
    """The package manager's name for it, such as `@pulumi/aws`."""
    ranges: tuple[Range, ...] = ()
    """What each manifest that lists it allows."""
    locked: str | None = None

    @property
    def name(self) -> str:
        return self.release.package

    @property
    def version(self) -> str | None:
        """The project's release: what a clean install gives, or else the installed one.

        None if that is not known, or the manifests do not allow it.
        """
        found = (self.locked, *(one.only for one in self.ranges), self.release.version)
        return next((v for v in found if v and all(one.allows(v) for one in self.ranges)), None)

    def allows(self, version: str) -> bool:
        """True unless a manifest or the lock file rules this version out."""
        return self.locked in (None, version) and all(one.allows(version) for one in self.ranges)

    def is_pinned_to(self, version: str) -> bool:
        """True if the manifests ask for this version, and do not merely allow it, as `>=1` does."""
        named = any(version_key(one.lowest) == version_key(version) for one in self.ranges)
        return self.allows(version) and (named or bool(self.locked))


@dataclass(frozen=True)
class Rewrite:
    """An edit to a manifest, as its whole text before and after."""

    file: Path
    before: str = field(repr=False)
    after: str = field(repr=False)

    @property
    def lines(self) -> list[str]:
        """The new text of each line that changes."""
        pairs = zip_longest(self.before.splitlines(), self.after.splitlines(), fillvalue="")
        return [new.strip() for old, new in pairs if old != new]


@dataclass(frozen=True)
class Bump:
    """The files to rewrite, and then the commands to run."""

    rewrites: tuple[Rewrite, ...] = ()
    commands: tuple[Command, ...] = ()
    notes: tuple[str, ...] = ()
    by_hand: tuple[str, ...] = ()
    """What the user must do before the program has the new releases."""

    def __add__(self, other: "Bump") -> "Bump":
        return Bump(
            self.rewrites + other.rewrites,
            self.commands + other.commands,
            self.notes + other.notes,
            self.by_hand + other.by_hand,
        )


class Manager:
    """One language's package manager. Subclasses override what their language can do.

    This class itself serves a language whose manifests the tool cannot read, such as Java.
    """

    installs_copies = False
    """Whether two releases of one package can be installed side by side."""

    def __init__(self, project: Project, env: Mapping[str, str]) -> None:
        self.project = project
        self.env = env
        self.folder = project.program_folder

    def dependencies(self) -> list[Dependency]:
        """List the provider and component packages in the project's manifests."""
        return []

    def unlisted(self, name: str) -> Dependency:
        """Describe a package that no manifest lists, under the name that it usually has."""
        return Dependency(Release(name, ""), name)

    def files(self) -> list[Path]:
        """The files and folders that a bump may change or create."""
        return []

    def versions(self, dependency: Dependency) -> list[str]:
        """The releases that can be installed. By default, those of the provider's plugin."""
        source = plugin_releases.source_for(self._host, dependency.release)
        if source is None:
            return plugin_releases.installed(self._host, dependency.release)
        return plugin_releases.published(source, self.env)

    def types(self, dependency: Dependency, version: str) -> set[str]:
        """The resource types of that release, with their old names. By default, from its plugin."""
        with (
            closing(Reaper()) as reaper,
            closing(PluginPool(self._host, Redactor(), reaper, exact=True)) as pool,
        ):
            schema = pool.schema(dependency.release.at(version))
        resources = filter(None, map(schema.resource, schema.tokens))
        return {*schema.tokens, *(alias for one in resources for alias in one.aliases)}

    def requirements(self, dependency: Dependency, version: str) -> dict[str, Range]:
        """Return what that release requires of other packages, by the `key` of their names."""
        return {}

    def key(self, listed_as: str) -> str:
        """Normalise a package's name, so that all its spellings compare equal."""
        return listed_as

    def bump(self, versions: Mapping[Dependency, str]) -> Bump:
        """Plan the bump. Nothing is changed yet."""
        return Bump(
            by_hand=tuple(
                f"Set the {one.name} package to {version} in the program, and install it."
                for one, version in versions.items()
            )
        )

    def install(self, versions: Mapping[Dependency, str]) -> Sequence[Command]:
        """The commands that install these versions again, once the manifests are restored."""
        return ()

    def isolate(self, scratch: Path) -> dict[str, str]:
        """Prepare a fresh checkout under `scratch`, so that its installs change nothing outside.

        Returns the environment variables to install with. An empty value unsets one.
        """
        return {}

    @cached_property
    def _host(self) -> PluginHost:
        return project_host(Cli(open_workspace(self.project.folder, self.env), ""))

    def nearest(self, *names: str) -> Path | None:
        """The first of these files in the program's folder or above, up to the repository root."""
        files = (folder / name for folder in upwards(self.folder) for name in names)
        return next(filter(Path.is_file, files), None)

    def tool(self, option: str, locks: Mapping[str, str], default: str) -> str:
        """Name the package manager: that of `runtime.options`, or of the nearest lock file."""
        if (named := self.project.runtime_options.get(option)) in (default, *locks.values()):
            return str(named)
        lock = self.nearest(*locks)
        return locks[lock.name] if lock else default


def manifest_text(file: Path | None) -> str:
    """Read a manifest. No file gives an empty string. Raises InputError."""
    try:
        return read_text(file, LARGEST_HANDWRITTEN_FILE) if file else ""
    except InputError as error:
        raise InputError(error.message, f"{error.advice} Or make the bump yourself.") from None

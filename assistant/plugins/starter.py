"""Starts the processes of one run's plugins, some of them before they are needed."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Final

from assistant.model.errors import AssistantError, InputError, PluginError
from assistant.model.release import Release, version_key
from assistant.plugins.connection import CallError, Connection
from assistant.plugins.locate import PluginHost
from assistant.plugins.process import Launch
from assistant.plugins.provider import greet, reported_version
from assistant.plugins.terraform_bridge import would_download
from assistant.system.children import Reaper

TIMEOUT_VARIABLE: Final = "ASSISTANT_PLUGIN_TIMEOUT"
_DEFAULT_TIMEOUT: Final = 60.0
_POLL_SECONDS: Final = 0.2
_CLOSING_SECONDS: Final = 2.0


class Starter:
    """Gives connections to plugins that are not configured yet. Threads may share it.

    `exact` means that the binary must be of the release's version, and not one that the engine
    would use for any version. `mappings` are the provider's `envVarMappings`.
    """

    def __init__(self, host: PluginHost, reaper: Reaper) -> None:
        self._host, self._reaper = host, reaper
        self._timeout = _timeout(host.env.get(TIMEOUT_VARIABLE))
        self._turns: defaultdict[Hashable, threading.RLock] = defaultdict(threading.RLock)
        self._guard = threading.Lock()
        self._spares: dict[tuple[Release, bool], Connection] = {}
        # Failures are remembered, since each may have cost a timeout or a download.
        self._unstartable: dict[tuple[Release, bool], PluginError] = {}
        self._early: dict[Release, threading.Thread] = {}
        self._closed = False

    def connect(self, release: Release, exact: bool, mappings: Mapping[str, str]) -> Connection:
        """A plugin that the caller must close. Raises PluginError."""
        with self.turn(release):
            with self._guard:
                spare = None if mappings else self._spares.pop((release, exact), None)
            return spare or self._launched(release, exact, mappings)

    @contextmanager
    def borrowed(self, release: Release, exact: bool) -> Iterator[Connection]:
        """A plugin to ask for its schema. If that goes well, the next `connect` gets it."""
        with self.turn(release):
            connection = self.connect(release, exact, {})
            with self._guard:
                self._spares[release, exact] = connection
                if self._closed:
                    connection.close()
            try:
                yield connection
            except BaseException:
                self.stop(release)
                raise

    def turn(self, job: Hashable) -> threading.RLock:
        """The lock for one job, such as starting a release. Other jobs run beside it."""
        with self._guard:
            return self._turns[job]

    def is_at_hand(self, release: Release, exact: bool) -> bool:
        """True if starting this release would download nothing."""
        try:
            binary = replace(self._host, install=None).locate(release, exact=exact)
        except PluginError:
            return False
        is_proved = not exact or self.is_in_cache(binary)
        return is_proved and not would_download(release, self._host)

    def is_in_cache(self, binary: Path) -> bool:
        """True for a binary in Pulumi's own folder, whose name gives its version."""
        return self._host.pulumi_home.absolute() in binary.parents

    def start_early(self, release: Release, exact: bool, first: Callable[[], object]) -> None:
        """In the background, call `first`, then start a plugin for the next `connect`.

        Errors are remembered, and raised where the plugin or its schema is needed.
        """

        def start() -> None:
            with suppress(AssistantError):
                first()
                with self.borrowed(release, exact) as connection, suppress(CallError):
                    greet(connection, release)

        if release not in self._early:
            self._early[release] = threading.Thread(target=start, daemon=True)
            self._early[release].start()

    def wait_for(self, release: Release) -> None:
        """Wait until `start_early` is done with this release."""
        while (thread := self._early.get(release)) and thread.is_alive():
            thread.join(_POLL_SECONDS)  # Windows delivers Ctrl-C only between waits.

    def stop(self, release: Release | None = None) -> None:
        """Stop the plugins that nobody has taken: those of one release, or all."""
        with self._guard:
            for key in [key for key in self._spares if release in (None, key[0])]:
                self._spares.pop(key).close()

    def close(self) -> None:
        self._closed = True
        self.stop()
        for thread in self._early.values():
            # One that still waits for its plugin's port is left to the reaper.
            thread.join(_CLOSING_SECONDS)

    def _launched(self, release: Release, exact: bool, mappings: Mapping[str, str]) -> Connection:
        if self._closed:
            raise PluginError(f"The plugin {release} was stopped")
        if (release, exact) not in self._unstartable:
            try:
                return self._launch(release, exact, mappings)
            except PluginError as error:
                self._unstartable[release, exact] = error
        raise self._unstartable[release, exact].with_traceback(None)

    def _launch(self, release: Release, exact: bool, mappings: Mapping[str, str]) -> Connection:
        host = self._host
        binary = host.locate(release, exact=exact)
        launch = Launch(binary, host.work_dir, host.env_for(mappings))
        connection = Connection(launch, self._reaper, self._timeout)
        if exact and not self.is_in_cache(binary):
            try:
                _require_version(connection, release)
            except PluginError:
                if not host.fetch(release) or host.locate(release, exact=True) == binary:
                    raise
                return self._launch(release, exact, mappings)
        return connection


def _require_version(connection: Connection, release: Release) -> None:
    """Refuse a binary of another version, such as one on PATH that serves every version."""
    try:
        actual = reported_version(connection)
    except CallError:
        actual = ""
    wanted = release.plugin_version
    if actual and wanted and version_key(actual) != version_key(wanted):
        connection.close()
        raise PluginError(
            f"The only {release.plugin} plugin at hand is {actual}, and {wanted} is needed",
            f"Run `pulumi plugin install resource {release.plugin} {wanted}`.",
        )


def _timeout(text: str | None) -> float:
    try:
        seconds = float(text) if text else _DEFAULT_TIMEOUT
    except ValueError:
        seconds = 0
    if not 0 < seconds <= 86400:
        raise InputError(f"{TIMEOUT_VARIABLE} must be a number of seconds, not {text!r}")
    return seconds

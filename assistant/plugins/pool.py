"""The plugins of one run: started on demand, shared, and all stopped at the end."""

import threading
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain

from assistant.model.errors import AssistantError, InputError, PluginError
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, digest
from assistant.model.values import Properties, revealed
from assistant.plugins.connection import CallError, Connection, CrashError, HangError
from assistant.plugins.credentials import with_present_credentials
from assistant.plugins.locate import PluginHost
from assistant.plugins.process import Launch
from assistant.plugins.provider import Provider, read_schema, reported_version
from assistant.plugins.schema_cache import SchemaCache
from assistant.plugins.shared import SharedPlugins
from assistant.system.children import Reaper

TIMEOUT_VARIABLE = "ASSISTANT_PLUGIN_TIMEOUT"
_DEFAULT_TIMEOUT = 60.0


class PluginPool:
    def __init__(
        self,
        host: PluginHost,
        redactor: Redactor,
        reaper: Reaper,
        *,
        exact: bool = False,
        shared: SharedPlugins | None = None,
    ) -> None:
        """Set `exact` to look at releases that the program does not use yet.

        A binary is then only used for the version that it reports, and stored settings that a
        release no longer has are left out of its config.
        """
        self.host = host
        self._exact = exact
        self._redactor = redactor
        self._shared = shared
        self._setups: dict[Provider, Hashable] = {}
        self._reaper = reaper
        self._timeout = _timeout(host.env.get(TIMEOUT_VARIABLE))
        self._lock = threading.RLock()
        self._providers: dict[tuple[Release, str], Provider | PluginError] = {}
        self._renewed: dict[Provider, Provider | None] = {}
        self._schemas: dict[Release, PackageSchema] = {}
        # Failures are remembered, since each may have cost a timeout or a download.
        self._without_schema: dict[Release, PluginError] = {}
        self._unstartable: dict[tuple[Release, bool], PluginError] = {}

    def provider(
        self,
        release: Release,
        entry: Resource,
        fallbacks: Iterable[Properties] = (),
        *,
        exact: bool = False,
    ) -> Provider:
        """This release, configured as the provider entry in state is. Raises PluginError.

        The stored config is tried first, so that two releases differ in nothing but their version.
        Its credentials may have expired, or this release may reject its keys: then each config in
        `fallbacks` is tried. They also supply new credentials if a Read fails later.
        """
        with self._lock:
            key = (release, entry.reference)
            if key not in self._providers:
                try:
                    self._providers[key] = self._start(release, entry, fallbacks, exact)
                except PluginError as error:
                    self._providers[key] = error
            found = self._providers[key]
        if isinstance(found, PluginError):
            raise found
        return found

    def schema(self, release: Release, *, exact: bool = False) -> PackageSchema:
        """The release's schema, for which the plugin is not configured. Raises PluginError."""
        with self._lock:
            if release in self._without_schema:
                raise self._without_schema[release].with_traceback(None)
            if release not in self._schemas:
                self._schemas[release] = self._cached_schema(release, exact)
            return self._schemas[release]

    def _cached_schema(self, release: Release, exact: bool) -> PackageSchema:
        try:
            binary = self.host.locate(release, exact=exact or self._exact)
        except PluginError as error:
            self._without_schema[release] = error
            raise
        # Outside Pulumi's own folder, only the running binary can say which version it is.
        unproved = (exact or self._exact) and self.host.pulumi_home.absolute() not in binary.parents
        cache = None if unproved else SchemaCache(self.host, release, binary)
        if cache and (cached := cache.load()):
            return cached
        connection = self._connect(release, exact, {})
        try:
            schema = read_schema(connection, release)
        except CallError as error:
            self._without_schema[release] = self._failure(release, "give its schema", error)
            raise self._without_schema[release] from None
        finally:
            connection.close()
        if cache:
            cache.store(schema)
        return schema

    def stop(self, release: Release) -> None:
        with self._lock:
            self._schemas.pop(release, None)
            for key in [key for key in self._providers if key[0] == release]:
                provider = self._providers.pop(key)
                if isinstance(provider, Provider):
                    if renewed := self._renewed.pop(provider, None):
                        self._let_go(renewed)
                    self._let_go(provider)

    def close(self) -> None:
        for release in {release for release, _ in self._providers}:
            self.stop(release)

    def _let_go(self, provider: Provider) -> None:
        provider.with_new_credentials = lambda: None
        if self._shared and provider in self._setups:
            self._shared.give_back(self._setups.pop(provider), provider)
        else:
            provider.close()

    def _start(
        self, release: Release, entry: Resource, fallbacks: Iterable[Properties], exact: bool
    ) -> Provider:
        errors = []
        configs = chain([entry.inputs], fallbacks)
        for config in configs:
            versioned = {**config, "version": release.version} if release.version else config
            try:
                provider = self._configured(release, entry, versioned, exact)
            except CallError as error:
                errors.append(error)
                if isinstance(error, CrashError | HangError):
                    break
            else:
                renew = partial(self._with_new_credentials, provider, entry, configs, exact)
                provider.with_new_credentials = renew
                return provider
        raise self._failure(release, "be configured", errors[-1])

    def _with_new_credentials(
        self, provider: Provider, entry: Resource, untried: Iterator[Properties], exact: bool
    ) -> Provider | None:
        """A second plugin like `provider`, with the credentials of the next config. Tried once."""
        release = provider.release
        with self._lock:
            if provider not in self._renewed:
                self._renewed[provider] = None
                # If this fails too, the caller reports the Read's own error.
                with suppress(AssistantError, CallError):
                    present = next(untried, None)
                    if present is not None and (
                        config := with_present_credentials(provider.config, present)
                    ):
                        self._renewed[provider] = self._configured(release, entry, config, exact)
            return self._renewed[provider]

    def _configured(
        self, release: Release, entry: Resource, config: Properties, exact: bool
    ) -> Provider:
        mappings, host = entry.variable_mappings, self.host
        connect = partial(self._connect, release, exact, mappings)
        start = partial(Provider, release, entry, config, connect, lenient=self._exact)
        if self._shared is None:
            return start()
        seen = digest([host.env_for(mappings), revealed(config)])
        setup = (release, exact, repr(host.project_plugins), host.work_dir, host.pulumi_home, seen)
        provider = self._shared.take(setup) or start()
        self._setups[provider] = setup
        return provider

    def _connect(self, release: Release, exact: bool, mappings: Mapping[str, str]) -> Connection:
        key = (release, exact or self._exact)
        if key not in self._unstartable:
            try:
                return self._launch(*key, mappings)
            except PluginError as error:
                self._unstartable[key] = error
        raise self._unstartable[key].with_traceback(None)

    def _launch(self, release: Release, exact: bool, mappings: Mapping[str, str]) -> Connection:
        binary = self.host.locate(release, exact=exact)
        launch = Launch(binary, self.host.work_dir, self.host.env_for(mappings))
        connection = Connection(launch, self._reaper, self._timeout)
        if exact and self.host.pulumi_home.absolute() not in binary.parents:
            try:
                self._require_version(connection, release)
            except PluginError:
                if not self.host.fetch(release) or self.host.locate(release, exact=True) == binary:
                    raise
                return self._launch(release, exact, mappings)
        return connection

    def _require_version(self, connection: Connection, release: Release) -> None:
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

    def _failure(self, release: Release, action: str, error: CallError) -> PluginError:
        broken = isinstance(error, CrashError | HangError)
        return PluginError(
            f"The plugin {release} could not {action}: {self._redactor.message(error.text)}",
            f"Reinstall it, or raise {TIMEOUT_VARIABLE} if it is only slow."
            if broken
            else "Give it the credentials and config that `pulumi preview` would get.",
        )


def _timeout(text: str | None) -> float:
    try:
        seconds = float(text) if text else _DEFAULT_TIMEOUT
    except ValueError:
        seconds = 0
    if not 0 < seconds <= 86400:
        raise InputError(f"{TIMEOUT_VARIABLE} must be a number of seconds, not {text!r}")
    return seconds

"""The plugins of one run: started on demand, shared, and all stopped at the end."""

import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from assistant.model.errors import AssistantError, PluginError
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, digest
from assistant.model.urn import package_of
from assistant.model.values import Properties, revealed
from assistant.plugins.connection import CallError, CrashError, HangError
from assistant.plugins.credentials import with_present_credentials
from assistant.plugins.locate import PluginHost
from assistant.plugins.provider import Provider, read_schema
from assistant.plugins.schema_cache import SchemaCache
from assistant.plugins.shared import SharedPlugins
from assistant.plugins.starter import TIMEOUT_VARIABLE, Starter
from assistant.plugins.terraform_bridge import widening, with_only
from assistant.system.children import Reaper


class PluginPool:
    def __init__(
        self,
        host: PluginHost,
        redactor: Redactor,
        reaper: Reaper,
        *,
        exact: bool = False,
        shared: SharedPlugins | None = None,
        types: Collection[str] = (),
    ) -> None:
        """Set `exact` to look at releases that the program does not use yet.

        A binary is then only used for the version that it reports, and stored settings that a
        release no longer has are left out of its config. `types` are the stack's resource types,
        which most questions to a schema are about.
        """
        self.host = host
        self._exact = exact
        self._redactor = redactor
        self._shared = shared
        self._setups: dict[Provider, Hashable] = {}
        self._types = types
        self._starter = Starter(host, reaper)
        self._lock = threading.RLock()
        self._providers: dict[tuple[Release, str], Provider | PluginError] = {}
        self._renewed: dict[Provider, Provider | None] = {}
        # Failures are remembered, since each may have cost a timeout or a download.
        self._schemas: dict[Release, PackageSchema | PluginError] = {}
        self._whole_schemas: dict[Release, PackageSchema | PluginError] = {}

    def is_at_hand(self, old: Release, new: Release) -> bool:
        """True if the two plugins of an upgrade can be started without a download."""
        return self._starter.is_at_hand(old, True) and self._starter.is_at_hand(new, self._exact)

    def start_early(self, old: Release, new: Release) -> None:
        """Start the two plugins of an upgrade in the background, and get the new one's schema.

        Nothing is configured or downloaded, since it may turn out that they are not needed.
        """
        if self._shared or old == new:
            return  # A fleet has no idle core, and passes its plugins from stack to stack.
        if self._starter.is_at_hand(new, self._exact):
            self._starter.start_early(new, self._exact, partial(self.schema, new))
        if self._starter.is_at_hand(old, True):
            # A look at another release compares the two schemas. A check seldom needs the old one.
            self._starter.start_early(old, True, lambda: self._exact and self.schema(old))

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
        self._starter.wait_for(release)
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
        return self._remembered(self._schemas, release, exact or self._exact, self._load_schema)

    def _remembered(
        self,
        known: dict[Release, PackageSchema | PluginError],
        release: Release,
        exact: bool,
        load: Callable[[Release, bool], PackageSchema],
    ) -> PackageSchema:
        with self._starter.turn((release, "schema")):
            if release not in known:
                try:
                    known[release] = load(release, exact)
                except PluginError as error:
                    known[release] = error
            found = known[release]
        if isinstance(found, PluginError):
            raise found.with_traceback(None)
        return found

    def _load_schema(self, release: Release, exact: bool) -> PackageSchema:
        """The whole schema or, if that is quicker, one that starts with the stack's types."""
        whole = partial(self._remembered, self._whole_schemas, release, exact, self._whole_schema)
        tokens = {token for token in self._types if package_of(token) == release.package}
        if narrowed := with_only(release, tokens):
            with suppress(PluginError):
                part = self._whole_schema(narrowed, exact)
                self._starter.stop(narrowed)
                if all(map(part.resource, tokens)):
                    return widening(part, whole)
        return whole()

    def _whole_schema(self, release: Release, exact: bool) -> PackageSchema:
        binary = self.host.locate(release, exact=exact)
        # Outside Pulumi's own folder, only the running binary can say which version it is.
        unproved = exact and not self._starter.is_in_cache(binary)
        cache = None if unproved else SchemaCache(self.host, release, binary)
        if cache and (cached := cache.load()):
            return cached
        try:
            with self._starter.borrowed(release, exact) as connection:
                schema = read_schema(connection, release)
        except CallError as error:
            raise self._failure(release, "give its schema", error) from None
        if self._shared or release in {started for started, _ in list(self._providers)}:
            self._starter.stop(release)  # No provider will take the process over.
        if cache:
            cache.store(schema)
        return schema

    def stop(self, release: Release) -> None:
        """Stop a release's plugins, and forget their failures to be configured."""
        self._starter.wait_for(release)
        with self._lock:
            self._schemas.pop(release, None)
            self._whole_schemas.pop(release, None)
            self._starter.stop(release)
            for key in [key for key in self._providers if key[0] == release]:
                provider = self._providers.pop(key)
                if isinstance(provider, Provider):
                    if renewed := self._renewed.pop(provider, None):
                        self._let_go(renewed)
                    self._let_go(provider)

    def close(self) -> None:
        self._starter.close()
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
        connect = partial(self._starter.connect, release, exact or self._exact, mappings)
        start = partial(Provider, release, entry, config, connect, lenient=self._exact)
        if self._shared is None:
            return start()
        seen = digest([host.env_for(mappings), revealed(config)])
        setup = (release, exact, repr(host.project_plugins), host.work_dir, host.pulumi_home, seen)
        provider = self._shared.take(setup) or start()
        self._setups[provider] = setup
        return provider

    def _failure(self, release: Release, action: str, error: CallError) -> PluginError:
        broken = isinstance(error, CrashError | HangError)
        return PluginError(
            f"The plugin {release} could not {action}: {self._redactor.message(error.text)}",
            f"Reinstall it, or raise {TIMEOUT_VARIABLE} if it is only slow."
            if broken
            else "Give it the credentials and config that `pulumi preview` would get.",
        )

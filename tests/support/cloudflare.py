"""Calls the Cloudflare plugins without the engine, with the loopback API as their cloud."""

import gzip
import json
import os
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache, partial

import pytest

from assistant.demo.api import LoopbackApi
from assistant.demo.sandbox import Sandbox
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.recipes.loading import load_recipes
from assistant.repairs.builder import RepairBuilder
from assistant.system.children import Reaper
from tests.support.cloudflare_5 import OldRelease
from tests.support.places import CORPUS, RECORDINGS, cloudflare_binary, real_cloudflare
from tests.support.real_parts import note, note_part
from tests.support.recording import RecordedPlugin, Recording

OLD, NEW = Release("cloudflare", "5.49.1"), Release("cloudflare", "6.17.0")
_PROVIDER = Resource(
    "urn:pulumi:dev::site::pulumi:providers:cloudflare::default", "pulumi:providers:cloudflare"
)


def token(name):
    return f"cloudflare:index/{name[0].lower()}{name[1:]}:{name}"


def type_name(type_token):
    return type_token.rpartition(":")[2]


@cache
def recipes():
    return load_recipes(["cloudflare"]).recipes


def successor(old_token):
    named = (r.successor for r in recipes() if r.successor and r.covers(old_token, OLD, NEW))
    return next(named, old_token)


@cache
def corpus_schema(release):
    file = CORPUS / "schemas" / f"pulumi-cloudflare-v{release.version}.schema.json.gz"
    if not file.is_file():
        pytest.skip("Pulumi's public test files are absent")
    return PackageSchema(json.loads(gzip.decompress(file.read_bytes())))


def resource(name, inputs, outputs, resource_id="0123456789abcdef0123456789abcdef"):
    return Resource(
        f"urn:pulumi:dev::site::{token(name)}::sample",
        token(name),
        inputs,
        {"id": resource_id, **outputs},
        {"custom": True, "id": resource_id, "provider": _PROVIDER.reference},
    )


class Bench:
    """Builds repairs on the real plugins. A test skips where one is not installed."""

    def __init__(self, sandbox, api, pool):
        self.api = api
        self._sandbox, self._pool = sandbox, pool
        self._installed = set()
        self._schemas = {}
        self._recipes = load_recipes(["cloudflare"])

    def plugin(self, release):
        if release not in self._installed:
            self._sandbox.use_plugin(real_cloudflare(release.version), release.version)
            self._installed.add(release)
        return self._pool.provider(release, _PROVIDER)

    def schema_of(self, release):
        """Some builds embed none, and then the corpus has it."""
        if release not in self._schemas:
            self.plugin(release)
            embedded = self._pool.schema(release)
            self._schemas[release] = embedded if embedded.tokens else corpus_schema(release)
        return self._schemas[release]

    def trial(self, stored, old=OLD, *, with_schema=True, live=False, **changes):
        schema = self.schema_of(NEW) if with_schema else PackageSchema({})
        plugins = self.plugin(old), self.plugin(NEW)
        builder = RepairBuilder(old, NEW, *plugins, schema, self._recipes, live=live)
        builder = replace(builder, old_schema=partial(self.schema_of, old), **changes)
        trial = builder.run(stored, successor(stored.type))
        return builder.with_live_read(stored, trial) if live else trial

    def reads(self, release, entry):
        """The paths that a refresh asks the API for."""
        start = len(self.api.requests)
        self.plugin(release).read(entry)
        return [path for _, path in self.api.requests[start:]]


class RecordedBench(Bench):
    """Replays each release's recorded answers. A release with no recording gets a stand-in.

    Under `make record`, each release whose plugin is installed is recorded.
    """

    def __init__(self, sandbox, api, pool):
        super().__init__(sandbox, api, pool)
        self._plugins, self._recording_now = {}, []

    def plugin(self, release):
        if release not in self._plugins:
            self._plugins[release] = self._recorded_or_stand_in(release)
        return self._plugins[release]

    def schema_of(self, release):
        return corpus_schema(release)

    def save(self):
        for recording in self._recording_now:
            recording.save()

    def _recorded_or_stand_in(self, release):
        recording = Recording(RECORDINGS / "answers" / f"cloudflare-{release.version}.jsonl")
        if os.environ.get("ASSISTANT_TEST_RECORD") and cloudflare_binary(release.version).is_file():
            self._recording_now.append(recording)
            return RecordedPlugin(recording, self.api, partial(super().plugin, release))
        if release == NEW or recording.file.exists():
            note("Replayed", release)
            return RecordedPlugin(recording, self.api)
        note_part(f"a recording of {release}, so a stand-in took its place", False)
        return OldRelease(corpus_schema(release))


@contextmanager
def open_bench(folder, kind=Bench):
    with ExitStack() as exits:
        sandbox = Sandbox(folder)
        api = exits.enter_context(closing(LoopbackApi(folder)))
        env = {key: value for key, value in (os.environ | sandbox.env | api.env).items() if value}
        reaper = exits.enter_context(closing(Reaper()))
        pool = PluginPool(PluginHost(sandbox.project, sandbox.home, env), Redactor(), reaper)
        yield kind(sandbox, api, exits.enter_context(closing(pool)))

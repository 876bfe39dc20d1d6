"""A cached schema is the plugin's own, or is not used."""

import base64
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant.model.release import Parameterization, Release
from assistant.model.schema import PackageSchema
from assistant.plugins.locate import PluginHost
from assistant.plugins.schema_cache import SchemaCache
from tests.support.bridge import parameter_value

SHOP = Release("shop", "1.0.0")
SCHEMA = PackageSchema(
    {
        "resources": {"shop:index:Safe": {"properties": {"code": {"secret": True}}}},
        "provider": {"inputProperties": {"store": {"type": "string"}}},
    }
)


def bridged(value):
    parameters = Parameterization("terraform-provider", "1.1.0", base64.b64encode(value).decode())
    return Release("shop", "1.0.0", parameters)


@pytest.fixture
def binary(tmp_path):
    (tmp_path / "plugin").write_bytes(b"\x7fELF one")
    return tmp_path / "plugin"


def cache(binary, release=SHOP, **env):
    return SchemaCache(PluginHost(binary.parent, binary.parent / "home", env), release, binary)


def test_it_comes_back_whole(binary):
    assert cache(binary).load() is None
    cache(binary).store(SCHEMA)
    loaded = cache(binary).load()
    assert loaded.resource("shop:index:Safe").outputs.child("code").secret
    assert loaded.settings.child("store").kind == "string"


def test_another_version_parameter_or_binary_misses(binary):
    whole = bridged(parameter_value("shop", "1.0.0"))
    for release in (SHOP, whole):
        cache(binary, release).store(SCHEMA)
        assert cache(binary, release).load()
        assert cache(binary, release.at("1.0.1")).load() is None
    assert cache(binary, bridged(parameter_value("shop", "1.0.0", includes=["a"]))).load() is None
    binary.write_bytes(b"\x7fELF two")
    os.utime(binary, ns=(1, 1))
    assert cache(binary).load() is None


def test_what_can_change_behind_the_binary_is_not_kept(binary):
    local = bridged(b'{"local":{"path":"./provider"}}')
    cache(binary, local).store(SCHEMA)
    binary.write_text("#!/bin/sh\nexec python provider.py\n")
    cache(binary).store(SCHEMA)
    assert not (binary.parent / "home").exists()


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"true", b"null"), lambda _: b""]
)
def test_a_damaged_file_misses_and_is_replaced(binary, damage):
    cache(binary).store(SCHEMA)
    (file,) = binary.parent.rglob("*.schema")
    file.write_bytes(damage(file.read_bytes()))
    assert cache(binary).load() is None
    cache(binary).store(SCHEMA)
    assert cache(binary).load().tokens == SCHEMA.tokens


def test_parallel_runs_always_read_a_whole_file(binary):
    def run(_):
        cache(binary).store(SCHEMA)
        return cache(binary).load().tokens

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(run, range(32))) == [SCHEMA.tokens] * 32


def test_the_variable_moves_it_and_a_bad_place_costs_only_time(binary):
    cache(binary, ASSISTANT_CACHE_DIR=str(binary.parent / "mine")).store(SCHEMA)
    assert [f.parent.parent.name for f in binary.parent.rglob("*.schema")] == ["mine"]
    cache(binary, ASSISTANT_CACHE_DIR=str(binary)).store(SCHEMA)
    assert cache(binary, ASSISTANT_CACHE_DIR=str(binary)).load() is None


def test_it_does_not_grow_without_end(binary):
    for patch in range(40):
        cache(binary, SHOP.at(f"1.0.{patch}")).store(SCHEMA)
    assert len(list(binary.parent.rglob("*.schema"))) == 24

"""The bridge is asked for the stack's types only, and that changes no answer."""

import base64
import os
from contextlib import closing

import pytest

from assistant.model.redaction import Redactor
from assistant.model.release import Parameterization, Release
from assistant.plugins import pool as pool_module
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.plugins.starter import Starter
from assistant.plugins.terraform_bridge import with_only
from assistant.system.children import Reaper
from tests.support.bridge import BRIDGE_VERSION, BridgeSandbox, parameter_value

MOUNT, ROLE = "vault:index/mount:Mount", "vault:index/pkiSecretBackendRole:PkiSecretBackendRole"
DATABASE = "vault:index/databaseSecretBackendConnection:DatabaseSecretBackendConnection"


def bridged(name, version="5.9.0", **options):
    value = base64.b64encode(parameter_value(name, version, **options)).decode()
    return Release(name, version, Parameterization("terraform-provider", BRIDGE_VERSION, value))


def described(shape):
    inner = {name: described(child) for name, child in shape.properties.items()}
    item = described(shape.item) if shape.kind in ("array", "map") else None
    return shape.kind, shape.secret, shape.required, inner, item


def test_terraforms_names_come_from_the_types():
    tokens = ["google-beta:index/cloudRunV2Job:CloudRunV2Job"]
    assert with_only(bridged("google-beta"), tokens) == bridged(
        "google-beta", includes=["google_cloud_run_v2_job"]
    )
    assert with_only(bridged("vault", includes=["vault_mount"]), [ROLE]) is None
    assert with_only(Release("vault", "7.0.0"), [ROLE]) is None


@pytest.fixture
def host(tmp_path):
    sandbox = BridgeSandbox(tmp_path)
    return PluginHost(sandbox.project, sandbox.home, {**os.environ, **sandbox.env})


@pytest.mark.bridge
def test_the_whole_schema_is_only_made_for_a_question_that_needs_it(host, monkeypatch):
    asked, read = [], pool_module.read_schema

    def noting(connection, release):
        asked.append(release.parameterization.document().get("includes"))
        return read(connection, release)

    monkeypatch.setattr(pool_module, "read_schema", noting)

    def schema_for(*types):
        return closing(PluginPool(host, Redactor(), reaper, types=types))

    with closing(Reaper()) as reaper, schema_for(ROLE, DATABASE) as pool, schema_for() as plain:
        schema = pool.schema(bridged("vault"))
        own = [described(schema.resource(token).outputs) for token in (ROLE, DATABASE)]
        assert (schema.lacks(ROLE), schema.lacks("vault:my:Thing")) == (False, True)
        assert (schema.successors(ROLE), schema.is_empty) == ((), False)
        assert asked == [
            ["vault_database_secret_backend_connection", "vault_pki_secret_backend_role"]
        ]

        assert not schema.lacks(MOUNT)
        whole = plain.schema(bridged("vault"))
        assert (asked[1:], schema.tokens) == ([None], whole.tokens)
        assert own == [described(whole.resource(token).outputs) for token in (ROLE, DATABASE)]
        assert described(schema.settings) == described(whole.settings)
        assert not any(whole.resource(token).aliases for token in whole.tokens)


@pytest.mark.bridge
def test_a_release_that_would_be_downloaded_is_not_started_early(host):
    with closing(Reaper()) as reaper, closing(Starter(host, reaper)) as starter:
        assert starter.is_at_hand(bridged("vault"), True)
        assert not starter.is_at_hand(bridged("vault", "5.8.0"), True)
        assert not starter.is_at_hand(Release("vault", "7.0.0"), True)

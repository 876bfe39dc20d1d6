"""Churn on real providers for which the tool has no recipe and no known issue."""

import pytest

from assistant.model.values import opened
from tests.support import cases
from tests.support.bridge import BridgeSandbox
from tests.support.running import assistant, named, pulumi, state_of, steps

pytestmark = pytest.mark.bridge

PROGRAM = """name: found
runtime: yaml
resources:
  clock: {type: "time:Static", properties: {triggers: MAP}}
  password: {type: "random:Password", properties: {length: 12, keepers: MAP}}
"""
BOTH = {"clock": "replace", "password": "replace"}


def test_two_bumps_at_once_are_repaired_with_no_recipe(tmp_path):
    """The old releases store an empty map as null, and the new ones replace the resource for it."""
    sandbox = BridgeSandbox(tmp_path)
    (sandbox.project / "Pulumi.yaml").write_text(PROGRAM.replace("MAP", "{}"))
    sandbox.use_provider("time", "0.7.2")
    sandbox.use_provider("random", "2.3.0")
    sandbox.create_stack("dev")
    cases.up(sandbox)

    def generated():
        stored = named(state_of(sandbox))
        return stored["clock"].outputs["rfc3339"], stored["password"].outputs["result"]

    before = generated()
    sandbox.use_provider("time", "0.9.1")
    sandbox.use_provider("random", "3.4.1")
    assert steps(sandbox) == BOTH

    assistant(sandbox, "repair", "--yes", "--stack", "dev", code=0)
    pulumi(sandbox, "refresh", "--yes", "--skip-preview", "--stack", "dev")
    assert (steps(sandbox), generated()) == ({}, before)

    (sandbox.project / "Pulumi.yaml").write_text(PROGRAM.replace("MAP", "{rotate: now}"))
    assert steps(sandbox) == BOTH


CERTIFICATE = """name: found
runtime: yaml
resources:
  key: {type: "tls:PrivateKey", properties: {algorithm: ECDSA}}
  ca:
    type: tls:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      validityPeriodHours: 8000
      allowedUses: [cert_signing]
"""


def certificate(folder, hours=8000):
    sandbox = BridgeSandbox(folder)
    text = CERTIFICATE.replace("8000", str(hours))
    (sandbox.project / "Pulumi.yaml").write_text(
        text + "      subjects: [{commonName: ca}]\n      keyAlgorithm: ECDSA"
    )
    sandbox.use_provider("tls", "3.1.0")
    sandbox.create_stack("dev")
    cases.up(sandbox)
    sandbox.use_provider("tls", "4.0.4")
    (sandbox.project / "Pulumi.yaml").write_text(text + "      subject: {commonName: ca}")
    return sandbox


def test_a_certificate_outlives_its_providers_move_to_the_plugin_framework(tmp_path):
    """3.1.0 stores a hash of the key, so an update on that secret remains."""
    sandbox = certificate(tmp_path)
    before = named(state_of(sandbox))["ca"]
    assert steps(sandbox) == {"ca": "replace"}
    ran = assistant(sandbox, "repair", "--yes", "--stack", "dev", "--format", "json", code=3)
    for remedy in ran.findings["ca"]["remedies"]:
        assert remedy["kind"] != "pin"
        assert opened(before.outputs["privateKeyPem"]) not in str(remedy)
    assert steps(sandbox) == {"ca": "update"}

    cases.up(sandbox)
    after = named(state_of(sandbox))["ca"]
    assert (after.id, after.outputs["certPem"]) == (before.id, before.outputs["certPem"])
    assert steps(sandbox) == {}


def test_an_expired_certificate_is_no_churn(tmp_path):
    sandbox = certificate(tmp_path, hours=0)
    ran = assistant(sandbox, "repair", "--yes", "--stack", "dev", "--format", "json", code=3)
    assert ran.findings["ca"]["op"] == "replace"
    assert ran.findings["ca"]["causes"] != ["churn"]
    assert steps(sandbox) == {"ca": "replace"}

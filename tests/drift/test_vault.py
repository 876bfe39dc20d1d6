"""The drift job on a real Vault server, for which the tool has no recipe and no code."""

import pytest
import yaml

from assistant.drift.check import check_drift
from assistant.model.paths import provider_path
from assistant.model.urn import name_of
from tests.support.cases import up
from tests.support.running import assistant, named, run, state_of, steps
from tests.support.vault import EXAMPLE, EXAMPLE_EDITS, NEW, OLD, VaultSandbox

MORE_RESOURCES = """\
  only-default-token:
    type: vault:Token
    properties: {policies: [default], noParent: true, ttl: 24h}
  no-default-token:
    type: vault:Token
    properties: {policies: ["${ci-policy.name}"], noDefaultPolicy: true, noParent: true, ttl: 24h}
  batch-token:
    type: vault:Token
    properties: {roleName: "${batch-jobs.roleName}", policies: [default, "${ci-policy.name}"]}
  certificates: {type: vault:AuthBackend, properties: {type: cert, path: dev-cert}}
  certificate-login:
    type: vault:CertAuthBackendRole
    properties: {backend: "${certificates.path}", name: web, certificate: "${root-ca.certificate}"}
  cron-role:
    type: vault:ApproleAuthBackendRole
    properties: {backend: "${approle.path}", roleName: cron, tokenPolicies: [default, dev-ci]}
  jwt:
    type: vault:JwtAuthBackend
    properties: {path: dev-jwt, jwtValidationPubkeys: ["${root-ca.certificate}"]}
  jwt-role:
    type: vault:JwtAuthBackendRole
    properties:
      {backend: "${jwt.path}", roleName: ci, roleType: jwt, userClaim: sub, boundAudiences: [ci]}
  oidc-key: {type: vault:IdentityOidcKey, properties: {name: dev, allowedClientIds: ["*"]}}
  oidc-role: {type: vault:IdentityOidcRole, properties: {name: dev, key: "${oidc-key.name}"}}
  auditors-alias:
    type: vault:IdentityGroupAlias
    properties: {name: auditors, canonicalId: "${auditors.id}", mountAccessor: "${jwt.accessor}"}
  on-call:
    type: vault:IdentityGroup
    properties: {name: dev-on-call, externalPolicies: true, externalMemberEntityIds: true}
  on-call-policies:
    type: vault:IdentityGroupPolicies
    properties: {groupId: "${on-call.id}", policies: ["${operator-policy.name}"]}
  on-call-members:
    type: vault:IdentityGroupMemberEntityIds
    properties: {groupId: "${on-call.id}", memberEntityIds: ["${ada.id}"]}
  web-certificate:
    type: vault:PkiSecretBackendCert
    properties:
      {backend: "${root-ca.backend}", name: "${services-certs.name}",
       commonName: web.dev.example.internal}
  invoices-key:
    type: vault:TransitSecretBackendKey
    properties: {backend: "${transit.path}", name: invoices, deletionAllowed: true}
  revocation:
    type: vault:PkiSecretBackendCrlConfig
    properties: {backend: "${root-ca.backend}", expiry: 48h}
"""
ODD_TEXT = "costs $$5, or ${price} 🚀"
# By resource name: the request, and the arguments that it makes drift. A deletion has none.
HAND_EDITS = {
    "kv": ("POST", "sys/mounts/dev-kv/tune", {"description": ODD_TEXT}, ["description"]),
    "ssh": ("POST", "sys/mounts/dev-ssh/tune", {"max_lease_ttl": "1h"}, ["maxLeaseTtlSeconds"]),
    "kubernetes": ("POST", "sys/auth/dev-kubernetes/tune", {"description": "a"}, ["description"]),
    "billing-api": ("POST", "dev-legacy/billing", {"apiKey": "new-canary"}, ["dataJson"]),
    "ci-policy": ("PUT", "sys/policies/acl/dev-ci", {"policy": 'path "*" {}'}, ["policy"]),
    "web-role": (
        "POST",
        "auth/dev-approle/role/web",
        {"token_policies": ["dev-web", "dev-operator"]},
        ["tokenPolicies"],
    ),
    "cron-role": (
        "POST",
        "auth/dev-approle/role/cron",
        {"token_policies": ["dev-ci"]},
        ["tokenPolicies"],
    ),
    "ci-role": (
        "POST",
        "auth/dev-approle/role/ci",
        {"token_bound_cidrs": ["10.0.0.0/8"]},
        ["tokenBoundCidrs"],
    ),
    "ada": ("POST", "identity/entity/name/dev-ada", {"policies": ["dev-ci"]}, ["policies"]),
    "grace": (
        "POST",
        "identity/entity/name/dev-grace",
        {"metadata": {"team": ODD_TEXT}},
        ["metadata"],
    ),
    "operators": (
        "POST",
        "identity/group/name/dev-operators",
        {"member_entity_ids": []},
        ["memberEntityIds"],
    ),
    "client-certs": ("DELETE", "dev-pki/roles/clients", None, []),
    "signing-key": (
        "POST",
        "dev-transit/keys/releases/config",
        {"deletion_allowed": False},
        ["deletionAllowed"],
    ),
    "orders-read": ("POST", "dev-database/roles/orders-read", {"max_ttl": 90000}, ["maxTtl"]),
    "pki-urls": (
        "POST",
        "dev-pki/config/urls",
        {"crl_distribution_points": []},
        ["crlDistributionPoints"],
    ),
}
# Only the new release reads this.
NEWLY_READ = {
    "orders-key": (
        "POST",
        "dev-transit/keys/orders/config",
        {"auto_rotate_period": "24h"},
        ["autoRotatePeriod"],
    ),
}
# The new release reads this only while state has no value for it.
UNRECORDED = {
    "certificates": ("POST", "sys/auth/dev-cert/tune", {"max_lease_ttl": "1000h"}, ["tunes"]),
}


def estate(folder, vault, version):
    program = EXAMPLE.read_text().replace("\noutputs:\n", f"\n{MORE_RESOURCES}outputs:\n")
    sandbox = VaultSandbox(folder, vault, program)
    sandbox.env["ASSISTANT_DRIFT_WAIT"] = "0"
    if version == NEW:
        bump(sandbox)
    up(sandbox)
    return sandbox


def bump(sandbox):
    sandbox.use(NEW)
    for old, new in EXAMPLE_EDITS.items():
        sandbox.edit(old, new)


def checked(sandbox):
    (report,) = check_drift(sandbox.stack()).stacks
    assert (report.errors, report.drift.read) == ((), 55)
    return report


def paths(report):
    return {
        name_of(f.urn): sorted({provider_path(item.path)[0] for item in f.properties})
        for f in report.findings
    }


def assert_only_hand_edits_are_found(sandbox, edits):
    assert paths(checked(sandbox)) == {}
    for method, path, body, _ in edits.values():
        sandbox.vault.call(method, path, body)
    accessor = named(state_of(sandbox))["batch-token"].id
    sandbox.vault.call("POST", "auth/token/revoke-accessor", {"accessor": accessor})
    report = checked(sandbox)
    assert paths(report) == {name: edit[-1] for name, edit in edits.items()} | {"batch-token": []}
    assert "canary" not in report.model_dump_json()
    return {name_of(finding.urn): finding for finding in report.findings}


def test_right_after_an_upgrade_only_hand_edits_are_found(tmp_path, vault):
    sandbox = estate(tmp_path, vault, OLD)
    assert paths(checked(sandbox)) == {}
    bump(sandbox)
    assert assistant(sandbox, "repair", "--yes", "--stack", "dev").code in (0, 3)
    up(sandbox)
    found = assert_only_hand_edits_are_found(sandbox, HAND_EDITS | NEWLY_READ | UNRECORDED)
    assert {name for name in HAND_EDITS if found[name].causes != ("drift",)} == set()


@pytest.mark.exhaustive
def test_after_an_upgrade_with_no_repair_only_hand_edits_are_found(tmp_path, vault):
    sandbox = estate(tmp_path, vault, OLD)
    bump(sandbox)
    up(sandbox)
    assert_only_hand_edits_are_found(sandbox, HAND_EDITS | NEWLY_READ | UNRECORDED)


@pytest.mark.exhaustive
def test_on_the_old_release_only_hand_edits_are_found(tmp_path, vault):
    found = assert_only_hand_edits_are_found(estate(tmp_path, vault, OLD), HAND_EDITS)
    assert {finding.causes for finding in found.values()} == {("drift",)}


def test_on_the_new_release_only_hand_edits_are_found_and_odd_text_is_adopted(tmp_path, vault):
    sandbox = estate(tmp_path, vault, NEW)
    found = assert_only_hand_edits_are_found(sandbox, HAND_EDITS | NEWLY_READ)
    assert {finding.causes for finding in found.values()} == {("drift",)}

    program = yaml.safe_load(sandbox.program.read_text())
    for name in ("kv", "grace"):
        (adopt,) = (remedy for remedy in found[name].remedies if remedy.kind == "adopt")
        program["resources"][name]["properties"] |= yaml.safe_load(adopt.snippet)
        run(sandbox, ["sh", "-c", f"{adopt.commands[0]} --yes --skip-preview"], code=0)
    sandbox.program.write_text(yaml.safe_dump(program, sort_keys=False))
    assert steps(sandbox).keys().isdisjoint({"kv", "grace"})

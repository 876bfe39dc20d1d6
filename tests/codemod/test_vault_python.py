"""Vault 3.0.1 to 5.9.0 in Python, with no recipe: every input and output that has a new name.

The lists below are all that the two schemas lose. The provider's source and its upgrade guides say
which of them are renamed.
"""

import pytest

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.plan import plan_edits
from assistant.codemod.renames import as_recipe
from assistant.model.paths import format_path
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.schemas.properties import differences
from assistant.schemas.tokens import name_in
from tests.support.bridge import BRIDGE_VERSION, BridgeSandbox
from tests.support.python_host import use_current_python_host
from tests.support.running import pulumi
from tests.support.vault import NEW, OLD, ROOT_TOKEN
from tests.support.wizard import wizard

BRIDGE = f"terraform-provider@{BRIDGE_VERSION}"
RENAMED = {
    ("CertAuthBackendRole", "allowedOrganizationUnits"): "allowedOrganizationalUnits",
    ("OktaAuthBackend", "maxTtl"): "tokenMaxTtl",
    ("OktaAuthBackend", "ttl"): "tokenTtl",
    ("PkiSecretBackendRootCert", "serial"): "serialNumber",
    ("PkiSecretBackendRootSignIntermediate", "serial"): "serialNumber",
    ("PkiSecretBackendSign", "serial"): "serialNumber",
    ("SshSecretBackendRole", "allowedUserKeyLengths"): "allowedUserKeyConfigs",
}
NOT_RENAMED = {
    ("ConsulSecretBackendRole", "tokenType"),
    ("IdentityGroupMemberEntityIds", "groupName"),
    # The bridge's name for Terraform's own `id`, which this resource no longer has.
    ("PasswordPolicy", "passwordPolicyId"),
    # Terraform's `ca_chain` keeps its name, and is now a list. Pulumi spells that in the plural.
    ("PkiSecretBackendRootSignIntermediate", "caChain"),
}
PROGRAM = """\
import pulumi
import pulumi_vault as vault

pki = vault.Mount("pki", path="pki", type="pki", max_lease_ttl_seconds=864000)
root = vault.PkiSecretBackendRootCert(
    "root", backend=pki.path, type="internal", common_name="example.com", ttl="800000"
)
request = vault.PkiSecretBackendIntermediateCertRequest(
    "request",
    backend=vault.Mount("issuing", path="issuing", type="pki").path,
    type="internal",
    common_name="a.example.com",
)
intermediate = vault.PkiSecretBackendRootSignIntermediate(
    "intermediate", backend=root.backend, csr=request.csr, common_name="a.example.com", ttl="7200"
)
role = vault.PkiSecretBackendRole("web", backend=root.backend, name="web", allow_any_name=True)
signed = vault.PkiSecretBackendSign(
    "signed", backend=pki.path, name=role.name, csr=request.csr, common_name="b.test", ttl="7200"
)
vault.CertAuthBackendRole(
    "clients",
    backend=vault.AuthBackend("cert", type="cert").path,
    name="clients",
    certificate=root.certificate,
    allowed_organization_units=["platform"],
)
vault.OktaAuthBackend("okta", organization="example", ttl="1h", max_ttl="2h")
vault.SshSecretBackendRole(
    "users",
    backend=vault.Mount("ssh", path="ssh", type="ssh").path,
    name="users",
    key_type="ca",
    allow_user_certificates=True,
    allowed_user_key_lengths={"rsa": "2048"},
)
pulumi.export("serials", [root.serial, intermediate.serial, signed.serial])
"""
EDITED = (
    PROGRAM.replace(".serial", ".serial_number")
    .replace("organization_units", "organizational_units")
    .replace('ttl="1h", max_ttl="2h"', "token_ttl=3600, token_max_ttl=7200")
    .replace('lengths={"rsa": "2048"}', 'configs=[{"type": "rsa", "lengths": [2048]}]')
)

pytestmark = [pytest.mark.bridge, pytest.mark.slow]


def test_each_name_that_the_real_schemas_lose_is_offered_or_has_no_successor(tmp_path):
    sandbox = BridgeSandbox(tmp_path)
    old, new = (
        PackageSchema(pulumi(sandbox, "package", "get-schema", BRIDGE, "hashicorp/vault", v).json)
        for v in (OLD, NEW)
    )
    releases = [Release("vault", OLD)], Release("vault", NEW)
    known = Catalogue(*releases, [], [], old, new)
    changes = map(known.change, (known.provider, *old.tokens, *old.function_tokens))
    lost = {
        (name_in(change.token), format_path(found.path))
        for change in changes
        for side in ("inputs", "outputs")
        for found in differences(
            getattr(change.old, side), getattr(change.new, side), enters=lambda *_: True
        )
        if found.kind == "gone"
    }
    assert lost == {*RENAMED, *NOT_RENAMED}

    offered = plan_edits({"a.py": PROGRAM}, known).renames
    assert {(name_in(one.type), one.path): one.to for one in offered} == RENAMED
    accepted = Catalogue(*releases, [as_recipe(one, known) for one in offered], [], old, new)
    edits = plan_edits({"a.py": PROGRAM}, accepted)
    assert (edits.texts["a.py"], edits.left) == (EDITED, [])


@pytest.mark.exhaustive
def test_the_wizard_needs_no_editor(tmp_path, vault):
    sandbox = BridgeSandbox(tmp_path)
    use_current_python_host(sandbox)
    sandbox.env |= {"VAULT_ADDR": vault.url, "VAULT_TOKEN": ROOT_TOKEN}
    settings = "name: secrets\nruntime:\n  name: python\n  options:\n    virtualenv: venv\n"
    program = sandbox.project / "__main__.py"
    (sandbox.project / "Pulumi.yaml").write_text(settings)
    (sandbox.project / "requirements.txt").write_text("pulumi\n")
    program.write_text(PROGRAM)
    pulumi(sandbox, "package", "add", BRIDGE, "hashicorp/vault", OLD)
    sandbox.create_stack("dev")
    pulumi(sandbox, "up", "--yes", "--skip-preview")
    outputs, before = pulumi(sandbox, "stack", "output", "--json").json, vault.snapshot()

    with wizard(sandbox, f"vault@{NEW}") as talk:
        questions = talk.answer_each(lambda question: "" if "Why" in question else "y")
        talk.end(0)
    assert not any("left for you" in question for question in questions)
    assert program.read_text() == EDITED

    pulumi(sandbox, "up", "--yes", "--skip-preview")
    assert pulumi(sandbox, "stack", "output", "--json").json == outputs
    # 3.0.1 sent the units under a name that Vault ignores. The wizard asks before they take effect.
    assert any("Accept the change to clients" in question for question in questions)
    before["auth/cert/certs/clients"]["allowed_organizational_units"] = ["platform"]
    assert vault.snapshot() == before

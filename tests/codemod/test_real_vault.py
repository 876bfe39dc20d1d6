"""Vault 3.0.1 to 5.9.0 with no recipe, on the real bridge, provider and server."""

import pytest

from tests.support.running import assistant, pulumi
from tests.support.vault import NEW, VaultSandbox

PROGRAM = """\
name: certificates
runtime: yaml
resources:
  pki: {type: "vault:Mount", properties: {path: pki, type: pki}}
  root:
    type: vault:PkiSecretBackendRootCert
    properties: {backend: "${pki.path}", type: internal, commonName: example.com}
outputs:
  serial: ${root.serial}
"""


@pytest.mark.bridge
@pytest.mark.slow
def test_a_renamed_output_is_edited_only_once_the_new_plugin_has_read_it(tmp_path, vault):
    sandbox, recipe = VaultSandbox(tmp_path, vault, PROGRAM), tmp_path / "renames.yaml"
    pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")
    serial = pulumi(sandbox, "stack", "output", "serial", "--stack", "dev").stdout
    codemod = ("codemod", f"vault@{NEW}", "--yes")

    assert "may now be serialNumber" in assistant(sandbox, *codemod, "--no-live", code=3).stdout
    assert sandbox.program.read_text() == PROGRAM
    assistant(sandbox, *codemod, "--save-recipe", recipe, code=0)
    assert sandbox.program.read_text() == PROGRAM.replace("root.serial", "root.serialNumber")

    sandbox.use(NEW)
    assistant(sandbox, "repair", "--yes", "--stack", "dev", "--recipes", recipe, code=0)
    pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")
    assert pulumi(sandbox, "stack", "output", "serial", "--stack", "dev").stdout == serial

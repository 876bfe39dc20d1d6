"""The example in stacks/vault, and the view of the server that the oracle relies on."""

from tests.support.running import pulumi, steps
from tests.support.vault import VaultSandbox


def test_the_example_deploys_twice_on_one_server_and_snapshots_show_only_edits(tmp_path, vault):
    sandbox = VaultSandbox(tmp_path, vault)
    pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")
    deployed = vault.snapshot()
    assert steps(sandbox) == {}

    sandbox.create_stack("prod")
    pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "prod")
    vault.call("POST", "auth/dev-approle/role/web", {"token_ttl": 60})
    vault.call("POST", "dev-transit/keys/orders/rotate")
    vault.call("POST", "dev-kv/data/web/settings", {"data": {"colour": "red"}})
    vault.call("DELETE", "identity/group/name/dev-auditors")

    now = vault.snapshot()
    assert {path for path in deployed if deployed[path] != now.get(path)} == {
        "auth/dev-approle/role/web",
        "dev-transit/keys/orders",
        "dev-kv/web/settings",
        "identity/group/name/dev-auditors",
    }

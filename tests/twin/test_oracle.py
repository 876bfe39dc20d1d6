"""A few cases of the oracle, on real servers. `make twin` runs hundreds."""

import json

import pytest

from tests.support.running import Ran
from tests.twin.oracle import Lab, run_story
from tests.twin.programs import Case, Node
from tests.twin.stories import Export, Story


@pytest.fixture(scope="module")
def lab():
    with Lab() as lab:
        yield lab


@pytest.mark.parametrize(("subject", "seed"), [("vault", 4), ("aws", 20)])
def test_after_exit_0_a_deployment_does_only_the_users_edit(lab, subject, seed):
    cloud = getattr(lab, subject)
    result = run_story(lab, cloud, lab.story(cloud, seed), check_again=subject == "vault")
    assert result.verdict == "safe", result.in_full()


def dangerous_story(lab):
    """No code edit but the bump's own, and three ways for `up` to do harm."""
    kinds = {kind.token.rpartition(":")[2]: kind for kind in lab.kinds(lab.vault)}
    root = {"type": "internal", "commonName": "root", "keyType": "ec", "keyBits": 256}
    nodes = (
        Node("r0", kinds["Mount"], {"path": "<name>", "type": "pki"}),
        Node("r1", kinds["PkiSecretBackendRootCert"], root, parent="r0"),
        # A refresh drops `default` from the stored policies, so `up` replaces the token.
        Node("r2", kinds["Token"], {"displayName": "<name>", "policies": ["default", "a"]}),
        Node("r3", kinds["IdentityEntity"], {"name": "<name>", "disabled": False}),
    )
    disable = ("POST", "identity/entity/name/twin-r3", {"disabled": True})
    return Story(
        Case(nodes, nodes),
        # The new release calls it `serialNumber`, which state does not hold.
        exports=(Export("r1", "serial"),),
        hand_edits=(("r3", disable),),
        refreshed=True,
    )


def test_the_oracle_catches_a_tool_that_approves_everything(lab):
    def approve(sandbox, *arguments):
        return Ran(0, json.dumps({"stacks": [{"errors": [], "findings": []}]}), "")

    result = run_story(lab, lab.vault, dangerous_story(lab), tool=approve)
    assert result.verdict == "harm"
    assert {"output lost", "wrong step", "hand edit reverted"} <= set(result.reasons)

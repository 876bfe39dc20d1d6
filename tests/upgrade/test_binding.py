"""Which plugin state names, and which one wrote it."""

from dataclasses import replace

import pytest

from assistant.upgrade import transaction
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import preview_stack
from assistant.upgrade.rehearsal import prove
from assistant.upgrade.repair import make_plan
from assistant.upgrade.session import open_session
from tests.support.dns import SECRET
from tests.support.running import assistant, import_state, named, state_of, steps


@pytest.mark.parametrize(
    ("version", "cause"), [("4.15.0", "pre-existing"), ("5.49.1", "unexplained")]
)
def test_state_that_names_a_plugin_which_never_wrote_it(dns, version, cause):
    """An aborted `up` saves an explicit provider's new version over unrepaired resources."""
    dns.deploy_3_6_0(SECRET, count=7, explicit_provider=True)
    dns.use_sdk(version)
    root, provider, *records = (state := state_of(dns)).resources
    config = {**provider.inputs, "version": version}
    provider = replace(provider, inputs=config, outputs=config)
    import_state(dns, state.with_resources([root, provider, *records]))

    check = assistant(dns, "check", "-s", "dev", "--format", "json")
    assert len(check.findings) == 7
    assert check.findings["spf"]["causes"] == [cause]
    assert not any("churn" in finding["causes"] for finding in check.findings.values())
    assert "--from" in check.stdout

    assistant(dns, "repair", "-s", "dev", "--yes", "--from", "3.6.0", code=0)
    assert steps(dns) == {}


@pytest.mark.parametrize("explicit", [False, True])
def test_leaving_one_resource_out(bumped, explicit):
    bumped.deploy_3_6_0(SECRET, "other", count=7, explicit_provider=explicit)
    with open_session(bumped.stack("other")) as session:
        left_out = [named(session.state)["spf"].urn]
        plan = make_plan(prove(preview_stack(session, Options()), left_out))
        transaction.apply(session, plan, lambda plan: True)
    stored = named(state_of(bumped, "other"))
    if explicit:
        # Its version moves for all of its resources, and a refresh would then drop `spf`.
        assert (plan.repairs, stored["main"].release.version) == ((), "3.6.0")
        assert "a refresh could then drop spf" in plan.refusals[0].reason
    else:
        assert stored["spf"].provider == stored["default_3_6_0"].reference
        assert stored["mail"].provider == stored["default_4_15_0"].reference
        assert steps(bumped, "other") == {"spf": "replace"}

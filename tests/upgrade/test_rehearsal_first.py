"""`repair --yes` runs two previews if the bump is the only change, and else all three."""

import json

import pytest

from assistant.upgrade.options import Options
from assistant.upgrade.repair import planned
from assistant.upgrade.session import open_session
from tests.support.cases import up
from tests.support.dns import SECRET
from tests.support.faults import Faults
from tests.support.running import assistant, steps
from tests.support.vault import NEW, VaultSandbox

LATE = """
late = dict(zone_id=ZONE_ID, name="late", type="A", value="192.0.2.9")
record.id.apply(lambda _: cloudflare.Record("late", **late))
"""
ROLE = """name: roles
runtime: yaml
resources:
  pki: {type: "vault:Mount", properties: {path: pki, type: pki}}
  web:
    type: vault:PkiSecretBackendRole
    properties: {backend: "${pki.path}", name: web, keyUsages: [DigitalSignature]}
outputs: {role: "${web.id}"}
"""


def plan_of(sandbox, *, unreviewed=True):
    """The plan, and the previews that it took."""
    previews = []

    def progress(message):
        if message in ("Previewing", "Rehearsing on a private copy"):
            previews.append(message.split()[0])

    with open_session(sandbox.stack(), progress) as session:
        plan = planned(session, Options(unreviewed=unreviewed))
    return plan, previews


def edit_program(sandbox, old, new):
    program = sandbox.project / "__main__.py"
    assert old in program.read_text()
    program.write_text(program.read_text().replace(old, new))


def written(plan):
    repairs = [repair.model_copy(update={"cohort": ""}) for repair in plan.repairs]
    return repairs, plan.rebinds, plan.expectations


def causes(plan):
    return {f.urn.rpartition("::")[2]: (f.op, f.causes) for f in plan.report.findings}


def test_a_bump_alone_is_repaired_in_two_previews(bumped):
    faults = Faults(bumped)
    assistant(bumped, "repair", "--yes", code=0, **faults.at("no fault"))
    commands = [line.split()[1] for line in faults.log.read_text().splitlines() if " " in line]
    assert (commands.count("preview"), steps(bumped)) == (2, {})


@pytest.mark.parametrize("explicit", [False, pytest.param(True, marks=pytest.mark.bridge)])
def test_it_writes_what_three_previews_would(dns, explicit):
    dns.deploy_3_6_0(SECRET, count=9, explicit_provider=explicit)
    dns.use_sdk("4.15.0")
    (quick, previews), (full, _) = plan_of(dns), plan_of(dns, unreviewed=False)
    assert (previews, len(quick.repairs)) == (["Rehearsing"], 9)
    assert (written(quick), causes(quick)) == (written(full), causes(full))


@pytest.mark.parametrize(
    "name", ["token", "late", pytest.param("host1", marks=pytest.mark.exhaustive)]
)
def test_an_edit_beside_the_bump_brings_the_first_preview_back(bumped, name):
    if name == "token":
        bumped.set_secret("token", "rotated-secret")
    elif name == "host1":
        bumped.set_config({"edits": {"host1": {"value": "198.51.100.7"}}})
    else:
        edit_program(bumped, "    cloudflare.Record(", "    record = cloudflare.Record(")
        edit_program(bumped, "opts=options)\n", f"opts=options)\n{LATE}")
    plan, previews = plan_of(bumped)
    assert previews == ["Rehearsing", "Previewing"]
    assert [key for key, (_, found) in causes(plan).items() if "program" in found] == [name]


def test_a_program_that_keeps_the_old_release_is_not_repaired(bumped):
    edit_program(bumped, "provider=provider,", 'version="3.6.0",')
    plan, previews = plan_of(bumped)
    assert (previews, plan.repairs) == (["Rehearsing", "Previewing"], ())


def test_on_a_real_server_a_change_of_options_alone_counts_as_an_edit(tmp_path, vault):
    sandbox = VaultSandbox(tmp_path, vault, ROLE)
    up(sandbox)
    sandbox.use(NEW)
    (quick, previews), (full, _) = plan_of(sandbox), plan_of(sandbox, unreviewed=False)
    assert (previews, len(quick.repairs), written(quick)) == (["Rehearsing"], 2, written(full))

    # The role's preview is now quiet without a repair, so it must not get one.
    ignored = json.dumps(["allowWildcardCertificates", "cnValidations"])
    sandbox.edit(
        "[DigitalSignature]}", f"[DigitalSignature]}}\n    options: {{ignoreChanges: {ignored}}}"
    )
    (quick, previews), (full, _) = plan_of(sandbox), plan_of(sandbox, unreviewed=False)
    assert ("Previewing" in previews, written(quick)) == (True, written(full))

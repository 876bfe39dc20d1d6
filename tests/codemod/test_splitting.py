"""One resource that becomes several: its code, its import file, and the delete that is left."""

import json

import pytest
from pydantic import ValidationError

import assistant
from assistant.codemod.evidence import StateEvidence
from assistant.codemod.planning import edited
from assistant.codemod.writing import apply_codemod
from assistant.diagnosis.acceptance import with_acceptance
from assistant.model.errors import PlanError
from assistant.model.recipe import Recipe
from assistant.model.settings import AcceptRule
from assistant.model.state import Resource, State
from assistant.program.project import Project
from tests.codemod.folders import put
from tests.codemod.support import PY, catalogue, deployed, on_file, python, run, typescript
from tests.support import building
from tests.support.cloudflare import token

KIND = "ZoneSettingsOverride"
SITE = 'new cloudflare.ZoneSettingsOverride("s", { zoneId, settings: %s }%s);\n'
SSL = '{ ssl: "full" }'


def override(settings, outputs=None, stack="dev", **fields):
    inputs = {"zoneId": "z", "settings": settings}
    return deployed(KIND, "s", inputs, {"settings": outputs or settings}, stack=stack, **fields)


def test_typescript_keeps_values_comments_and_options():
    text, result = typescript("""\
        const all = new cloudflare.ZoneSettingsOverride(`${site}/s`, {
          zoneId: idOf("//"),
          settings: {
            // TLS
            zeroRtt: mode,
            brotli: undefined,
            universalSsl: "off", // for now
          },
        }, { parent });
        """)
    assert text == (
        'const zoneId = idOf("//");\n'
        "// TLS\n"
        "new cloudflare.ZoneSetting(`${site}/s-0rtt`, {\n"
        '  zoneId,\n  settingId: "0rtt",\n  value: mode,\n'
        "}, { parent });\n"
        "// for now\n"
        "new cloudflare.UniversalSslSetting(`${site}/s-universal-ssl`, {\n"
        "  zoneId,\n  enabled: false,\n"
        "}, { parent });\n"
    )
    assert result.left == []


def test_python_follows_its_imports():
    text = """\
from pulumi_cloudflare import ZoneSettingsOverride, ZoneSettingsOverrideSettingsArgs

def zone(self, name):
    self.settings = ZoneSettingsOverride(
        name, zone_id=z, settings=ZoneSettingsOverrideSettingsArgs(browser_cache_ttl=0), opts=o
    )
"""
    assert run({"a.py": text}).texts["a.py"] == (
        "from pulumi_cloudflare import ZoneSetting\n\n"
        "def zone(self, name):\n"
        "    ZoneSetting(\n"
        '        name + "-browser-cache-ttl",\n'
        '        zone_id=z,\n        setting_id="browser_cache_ttl",\n'
        "        value=0,\n        opts=o,\n"
        "    )\n"
    )


def test_settings_that_are_written_elsewhere_are_read_there():
    text, _ = python(
        f'shared = {{"ssl": "full"}}\ncloudflare.{KIND}("s", zone_id=z, settings=shared)'
    )
    assert text.endswith('("s-ssl", zone_id=z, setting_id="ssl", value=shared["ssl"])')


def test_yaml_keeps_a_number_that_was_text_as_text():
    body = f"""\
        s: # all
          type: cloudflare:{KIND}
          properties: {{zoneId: z, settings: {{minTlsVersion: 1.0, challengeTtl: 60}}}}
          options:
            protect: true
        """
    state = [override({"minTlsVersion": "1.0", "challengeTtl": 60})]
    head = "resources:\n  "
    text, _ = on_file("Pulumi.yaml", head, body.replace("\n        ", "\n  ").strip(), state)
    resource = (
        "s-%s:\n    type: cloudflare:ZoneSetting\n    properties:\n      zoneId: z\n"
        "      settingId: %s\n      value: %s\n    options:\n      protect: true"
    )
    assert text == "\n  ".join(
        [
            "# all",
            resource % ("min-tls-version", "min_tls_version", '"1.0"'),
            resource % ("challenge-ttl", "challenge_ttl", "60"),
        ]
    )


def test_a_value_comes_from_the_program_and_only_an_unset_member_from_state():
    state = [
        override(
            {"securityHeader": {"maxAge": 1}}, {"securityHeader": {"maxAge": 1, "preload": False}}
        )
    ]
    text, _ = typescript(SITE % ("{ securityHeader: { maxAge: 2 } }", ""), state)
    assert "{ strict_transport_security: { max_age: 2, preload: false } }" in text


HEADERS = [
    override({}, {"securityHeader": {"preload": flag}}, stack=str(flag)) for flag in (True, False)
]
LEFT = {
    "a use": (f"const s = {SITE % (SSL, '')}other({{ dependsOn: [s] }});\n", "uses `s`", ()),
    "an export": (f"export const s = {SITE % (SSL, '')}", "exported", ()),
    "no block": (f"if (on)\n  {SITE % (SSL, '')}", "statement of its own", ()),
    "an option": (SITE % (SSL, ', { ignoreChanges: ["a"] }'), "`ignoreChanges`", ()),
    "an option in state": (
        SITE % (SSL, ", o"),
        "ignoreChanges",
        [override({}, ignoreChanges=["a"])],
    ),
    "a spread": (SITE % ("{ ...others }", ""), "computed", ()),
    "a call": (SITE % ("settingsOf(zone)", ""), "computed", ()),
    "maybe unset": (SITE % ('{ ssl: on ? "full" : undefined }', ""), "sometimes", ()),
    "unset in a stack": (SITE % ("{ ssl: mode }", ""), "sometimes", [override({})]),
    "no successor": (SITE % ('{ ssl: "full", visitorIp: "on" }', ""), "`settings.visitorIp`", ()),
    "a computed flag": (SITE % ("{ universalSsl: mode }", ""), "computed", ()),
    "stacks differ": (SITE % ("{ securityHeader: { maxAge: 2 } }", ""), "may differ", HEADERS),
}


@pytest.mark.parametrize(("site", "reason", "state"), LEFT.values(), ids=LEFT)
def test_a_site_that_may_mean_something_else_is_left(site, reason, state):
    text, result = typescript(site, state)
    assert text == site
    assert reason in result.left[0].reason


def planned(folder, *state):
    evidence = StateEvidence(["dev"], list(state))
    return edited(Project.find(folder), catalogue(), evidence)


@pytest.fixture
def project(folder):
    put(folder, {"a.py": f'{PY}cloudflare.{KIND}("s", zone_id=z, settings={{"ssl": "full"}})\n'})
    return folder


DEFAULT = {"provider": "urn:pulumi:dev::site::pulumi:providers:cloudflare::default_5_49_1::1"}


def test_the_import_file_is_from_state_and_overwrites_nothing(project):
    (project / "import-dev.json").write_text("mine")
    settings = {"ssl": "full", "browserCacheTtl": 0, "brotli": "", "securityHeader": {"maxAge": 1}}
    old = override(settings, protect=True, **DEFAULT)
    done = apply_codemod(planned(project, old), confirm=lambda _: True)
    (handover,) = done.handovers
    assert (project / "import-dev.json").read_text() == "mine"
    imports = json.loads((project / handover.import_file).read_text())["resources"]
    assert {one["name"]: one["id"] for one in imports} == {
        "s-browser-cache-ttl": "z/browser_cache_ttl",
        "s-ssl": "z/ssl",
    }
    assert "state delete --force --stack dev" in handover.steps[2]
    assert "`s-security-header` is not imported" in handover.steps[3]
    again = planned(project, old)
    assert (again.files, again.left, again.handovers) == ((), (), (handover,))
    (project / handover.import_file).unlink()
    apply_codemod(planned(project, old), confirm=lambda _: True)
    assert (project / handover.import_file).exists()
    assert (done.exit_code(), again.exit_code(), planned(project).exit_code()) == (3, 3, 0)


def test_no_import_file_stays_if_the_edits_fail(project):
    plan = planned(project, override({"ssl": "full"}, **DEFAULT))
    (project / "a.py").write_text("")
    with pytest.raises(PlanError):
        apply_codemod(plan, confirm=lambda _: True)
    assert not list(project.glob("*.json"))


def test_an_explicit_provider_is_updated_only_after_the_old_entry_is_forgotten(project):
    old = override({"ssl": "full"}, provider=DEFAULT["provider"].replace("default_5_49_1", "main"))
    steps = planned(project, old).handovers[0].steps
    assert [step.split("`pulumi ")[-1].split()[0] for step in steps[1:4]] == [
        "state",
        "up",
        "import",
    ]


def provider(version, name=None):
    kind = "pulumi:providers:cloudflare"
    urn = building.urn(name or f"default_{version.replace('.', '_')}", kind)
    return Resource(urn, kind, {"version": version}, {}, {"custom": True, "id": "p"})


def checked(folder, old_kind, new_kind, *, version="6.17.0", is_explicit=False, **fields):
    """A preview after the import: the successor is unchanged, and the old resource is deleted."""
    new = provider(version, "main" if is_explicit else None)
    old = new if is_explicit else provider("5.49.1")
    gone = building.part("s", token=token(old_kind), provider=old.reference, **fields)
    kept = building.part("s-ssl", token=token(new_kind), provider=new.reference)
    steps = [
        *[building.step("same", new, new.inputs, version=None)] * is_explicit,
        building.step("same", kept, provided_by=new),
        building.step("delete", gone, provided_by=old),
    ]
    stored = State(
        (*{old.urn: old, new.urn: new}.values(), gone, kept), {"version": 3, "deployment": {}}
    )
    return assistant.check_events(*building.save(folder, steps, stored))


@pytest.mark.parametrize("is_explicit", [False, True])
def test_nothing_approves_the_delete_after_the_import(tmp_path, is_explicit):
    report = checked(tmp_path, KIND, "ZoneSetting", is_explicit=is_explicit)
    (finding,) = report.findings
    assert (finding.hazards, finding.accept_rules) == (("harmful-delete",), "")
    assert "pulumi state delete" in finding.remedies[0].steps[-1]
    assert (report.exit_code(), report.exit_code(["none"])) == (3, 3)
    rule = AcceptRule(
        release="cloudflare@6.17.0",
        resource="s",
        step="delete",
        hazards=finding.hazards,
        reason="r",
    )
    assert not with_acceptance(report.stacks[0], [rule]).safe_to_deploy


def test_a_delete_on_the_old_release_is_the_users_own(tmp_path):
    assert checked(tmp_path, KIND, "Record", version="5.49.1").exit_code() == 0


def test_a_delete_that_keeps_the_object_does_no_harm(tmp_path):
    assert checked(tmp_path, KIND, "ZoneSetting", retainOnDelete=True).findings[0].hazards == ()


def test_any_type_that_was_imported_again_needs_a_decision_on_its_delete(tmp_path):
    report = checked(tmp_path, "TeamsRule", "ZeroTrustGatewayPolicy")
    assert (report.exit_code(), report.findings[0].causes) == (3, ("provider-change",))


@pytest.mark.parametrize(
    ("item", "more", "problem"),
    [
        ({"inputs": {"a": 1}}, {"on_delete": "harm"}, "need `each`"),
        ({"each": {"a": "a", "b": "b"}}, {}, "its own name"),
        ({"each": {"a": "a"}, "inputs": {"a": 1}}, {}, "need `on_delete`"),
    ],
)
def test_a_recipe_that_could_not_work_is_refused(item, more, problem):
    fields = {"id": "r", "types": ["a:b:C"], "to": "", "reason": "r", "steps": ["s"]}
    with pytest.raises(ValidationError, match=problem):
        Recipe.model_validate(fields | more | {"imports": [{"type": "a:b:D", "id": "1", **item}]})

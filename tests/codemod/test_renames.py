"""A renamed property is suggested from the schemas, and edited only once it is confirmed."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from assistant.cli.wizard.editing import _accepted
from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.renames import LiveCheck, as_recipe, save_recipes
from assistant.codemod.result import Codemod
from assistant.model.evidence import Reading
from assistant.model.release import Release
from assistant.recipes.loading import load_recipes
from assistant.schemas.successors import successor
from assistant.upgrade.sdks import sdk_schema
from tests.codemod.shop import FLAG, SHELF, TEXT, TS, edit, shelves, stored
from tests.codemod.support import reasons
from tests.support.places import SDK_CACHE


def renamed(old, new, kind=TEXT):
    note = {"deprecationMessage": f"This is superseded by `{new}`."}
    return shelves({old: kind | note, new: kind}, {new: kind})


SHOP = renamed("label", "caption")
SITE = TS + 'new shop.Shelf("s", { label: a }).label;'
# Azure 5's inputs whose deprecation note names a successor that takes another value.
NO_RENAMES = """
bot.ChannelsRegistration isolatedNetworkEnabled publicNetworkAccessEnabled
network.RouteTable disableBgpRoutePropagation bgpRoutePropagationEnabled
network.Subnet enforcePrivateLinkServiceNetworkPolicies privateLinkServiceNetworkPoliciesEnabled
keyvault.ManagedHardwareSecurityModuleRoleAssignment vaultBaseUrl managedHsmId
keyvault.ManagedHardwareSecurityModuleRoleDefinition vaultBaseUrl managedHsmId
network.VnpGatewayNatRule resourceGroupName vpnGatewayId
sentinel.LogAnalyticsWorkspaceOnboarding workspaceName workspaceId
sentinel.LogAnalyticsWorkspaceOnboarding resourceGroupName workspaceId
storage.ShareDirectory shareName storageShareId
storage.ShareDirectory storageAccountName storageShareId
storage.TableEntity storageAccountName storageTableId
storage.TableEntity tableName storageTableId
"""


def test_a_suggestion_is_offered_with_its_evidence_and_text():
    text, result = edit(SHOP, SITE)
    assert text == SITE
    assert [(one.path, one.to, one.confirmed) for one in result.renames] == [
        ("label", "caption", False)
    ]
    advice = " ".join(note.advice for note in result.left)
    assert all(words in advice for words in ("note names it", "write `caption`", "read `caption`"))


@pytest.mark.parametrize(
    ("old", "new", "offered"),
    [
        ("allowedOrganizationUnits", ["allowedOrganizationalUnits", "namespace"], 1),
        ("tokenType", ["namespace"], 0),
        ("keyLength", ["keyLengthA", "keyLengthB"], 0),
    ],
)
def test_with_no_note_one_close_name_is_offered(old, new, offered):
    schemas = shelves({old: TEXT}, dict.fromkeys(new, TEXT))
    result = edit(schemas, TS + f'new shop.Shelf("s", {{ {old}: a }});')[1]
    assert [one.to for one in result.renames] == new[:offered]


def test_a_list_of_one_pair_is_not_taken_for_a_map():
    pair = {"type": "object", "properties": {"key": TEXT, "value": TEXT}}
    as_list = {"tags": {"type": "array", "items": pair}}
    site = TS + 'new shop.Shelf("s", { tags: [{ key, value }] });'
    as_map = {"tags": {"type": "object", "additionalProperties": TEXT}}
    text, result = edit(shelves(as_list, as_map), site)
    assert (text, "now a map" in result.left[0].reason) == (site, True)
    assert "tags: { key, value }" in edit(shelves(as_list, {"tags": pair}), site)[0]


def test_every_input_that_is_gone_is_named_at_once():
    schemas = shelves({"a": TEXT, "b": TEXT, "c": TEXT}, {"c": TEXT})
    (note,) = edit(schemas, TS + 'new shop.Shelf("s", { a, b, c });')[1].left
    assert note.reason.count("no input") == 2


@pytest.mark.parametrize(
    ("old", "new", "kind", "words"),
    [
        ("disableBgpRoutePropagation", "bgpRoutePropagationEnabled", FLAG, "opposite"),
        ("enforceLinkPolicies", "linkPoliciesEnabled", FLAG, "opposite"),
        ("localAuthenticationDisabled", "localAuthenticationEnabled", FLAG, "opposite"),
        ("tableName", "storageTableId", TEXT, "an ID"),
        ("publicAccess", "publicAccessRestricted", FLAG, "opposite"),
        ("vaultUrl", "vaultId", TEXT, "an ID"),
        ("roleId", "roleArn", TEXT, "an ARN"),
        ("teamId", "teamName", TEXT, "an ID"),
        ("queueName", "queueUrl", TEXT, "a URL"),
    ],
)
def test_an_inverted_flag_or_a_name_that_became_an_id_is_no_rename(old, new, kind, words):
    site = TS + f'new shop.Shelf("s", {{ {old}: a }});'
    text, result = edit(renamed(old, new, kind), site)
    assert (text, result.renames) == (site, [])
    assert words in result.left[0].advice
    # `repair` follows a rename in state by the same guess.
    change = renamed(old, new, kind).change(SHELF)
    assert successor((old,), SHELF, change.old, change.new) is None


def checked(deployed_value, reading, schemas=SHOP):
    check = LiveCheck(schemas, edit(schemas, SITE)[1].renames)
    plugin = SimpleNamespace(of=lambda entry: SimpleNamespace(read=reading))
    check.read(plugin, [stored({"label": deployed_value}, {"caption": deployed_value})])
    (rename,) = check.results()
    return rename


def test_a_rename_that_the_new_plugin_confirms_is_edited():
    rename = checked("x", lambda entry: Reading("1", {"caption": "x"}))
    assert rename.confirmed
    text, result = edit(replace(SHOP, recipes=[as_recipe(rename, SHOP)]), SITE)
    assert (text, result.left) == (SITE.replace("label", "caption"), [])


@pytest.mark.parametrize(
    ("value", "reading"),
    [
        ("x", lambda entry: Reading("1", {"caption": "y"})),
        ("x", lambda entry: Reading("2", {"caption": "x"})),
        ("x", lambda entry: Reading()),
        ("x", lambda entry: Reading(error="no")),
        ("x", lambda entry: Reading("1", entry.outputs)),
        (0, lambda entry: Reading("1", {"caption": 0})),
    ],
    ids=["another value", "another object", "gone", "failed", "state repeated", "zero"],
)
def test_any_other_read_confirms_nothing(value, reading):
    assert not checked(value, reading).confirmed


def test_renames_are_saved_as_ordinary_recipes_and_unconfirmed_ones_as_drafts(tmp_path):
    (rename,) = edit(SHOP, SITE)[1].renames
    for confirmed in (True, False):
        saved = rename.model_copy(update={"confirmed": confirmed})
        file = tmp_path / f"{confirmed}.yaml"
        save_recipes(Codemod(provider="shop", version="2.0.0", renames=(saved,)), file)
        recipes = load_recipes([], [file])
        assert (len(recipes.recipes), len(recipes.drafts)) == (confirmed, not confirmed)
        assert ("caption" in edit(replace(SHOP, recipes=recipes.recipes), SITE)[0]) == confirmed


@pytest.mark.parametrize(
    ("asking", "answer", "accepted"), [(True, True, 1), (True, False, 0), (False, True, 0)]
)
def test_the_wizard_takes_a_suggestion_only_on_a_persons_yes(asking, answer, accepted):
    terminal = SimpleNamespace(say=lambda text: None)
    dialogue = SimpleNamespace(asking=asking, agrees=lambda question: answer, terminal=terminal)
    found = list(_accepted(dialogue, edit(SHOP, SITE)[1].renames))
    assert [one.confirmed for one in found] == [True] * accepted


@pytest.mark.slow
def test_azures_inverted_flags_and_new_ids_stay_though_a_read_finds_the_same_value(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("ASSISTANT_CACHE_DIR", str(SDK_CACHE))
    old, new = Release("azure", "5.89.0"), Release("azure", "6.0.0")
    azure = Catalogue([old], new, [], [], *(sdk_schema(one, tmp_path) for one in (old, new)))

    def confirmed(name, key, to, value):
        """The edit after a read that finds the deployed value under the other name."""
        change = azure.find(tuple(name.split(".")))
        assert change.old.inputs.child(key)
        assert change.new.inputs.child(to)
        assert not change.new.inputs.child(key)
        entry = stored({key: value})
        entry = replace(entry, resource=replace(entry.resource, type=change.token))
        site = f'import * as azure from "@pulumi/azure";\nnew azure.{name}("s", {{ {key}: a }});'
        check = LiveCheck(azure, edit(azure, site, [entry])[1].renames)
        provider = SimpleNamespace(read=lambda entry: Reading("1", {to: value}))
        check.read(SimpleNamespace(of=lambda entry: provider), [entry])
        recipes = [as_recipe(one, azure) for one in check.results() if one.confirmed]
        text, result = edit(replace(azure, recipes=recipes), site, [entry])
        in_state = successor((key,), change.token, change.old, change.new)
        return text != site, key in reasons(result.left), in_state is not None

    for name, key, to in map(str.split, NO_RENAMES.strip().splitlines()):
        for value in ("x",) if to.endswith("Id") else (True, False):
            assert confirmed(name, key, to, value) == (False, True, False), key
    plain = "servicebus.Queue", "enableExpress", "expressEnabled"
    assert confirmed(*plain, True) == (True, False, True)

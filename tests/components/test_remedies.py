"""A remedy for a component's child names the component, since the user has no code for it."""

from types import SimpleNamespace

import pytest

from assistant.diagnosis.rules.component import remedies_for_a_child
from assistant.model.components import Components
from assistant.model.release import Release
from assistant.model.report import Remedy
from assistant.model.state import Resource

VPC = Resource("urn:pulumi:dev::shop::awsx:ec2:Vpc::core", "awsx:ec2:Vpc")
COMPONENTS = Components({"awsx": [VPC]}, {"child": VPC})


def reworded(key, remedy):
    case = SimpleNamespace(key=key, urn=key, component=None, release=Release("aws", "7.0.0"))
    (found,) = remedies_for_a_child(case, COMPONENTS, ["provider-change"], [remedy])
    return found


@pytest.mark.parametrize("kind", ["pin", "adopt", "ignore-changes", "alias", "edit-code"])
def test_an_edit_goes_through_the_component(kind):
    remedy = Remedy(kind=kind, summary="Set it.")
    assert "transform of the awsx:ec2:Vpc core" in reworded("child", remedy).summary
    assert reworded("mine", remedy) == remedy


def test_the_edits_for_a_new_release_become_a_release_of_the_component():
    found = reworded("child", Remedy(kind="edit-code", steps=("Rename `vpc` to `domain`.",)))
    assert (found.kind, found.steps) == ("change-version", ())
    assert "supports aws 7.0.0" in found.summary

"""A bump of a real component plugin, served from its Python source, under the real engine."""

import shutil
from pathlib import Path

import psutil
import pulumi
import pytest

import assistant
from assistant.model.urn import name_of
from tests.support.widget_plugin import WIDGET
from tests.support.workshop import Thing, causes

pytestmark = pytest.mark.bridge


def install_kit(shop, *versions):
    for version in versions:
        folder = shop.home / "plugins" / f"resource-kit-v{version}"
        folder.mkdir()
        (folder / "PulumiPlugin.yaml").write_text("runtime: python\n")
        shutil.copy(Path(__file__).with_name("kit_plugin.py"), folder / "__main__.py")


def program(version, color):
    def declare():
        def component(kind, name, color):
            options = pulumi.ResourceOptions(version=version)
            pulumi.ComponentResource(f"kit:index:{kind}", name, {"color": color}, options, True)

        component("Site", "same", "red")
        component("Site", "edited", color)
        component("SilentSite", "silent", color)
        Thing(WIDGET, "own", "1.0.0", {"color": color})

    return declare


def test_each_change_beside_a_component_bump_gets_its_own_cause(shop):
    install_kit(shop, "1.0.0", "2.0.0", "3.0.0")
    shop.deploy(program("1.0.0", "red"))
    report, findings = shop.check(program("2.0.0", "blue"))
    by_bump = {"added": "create", "resized": "update", "renamed": "replace", "dropped": "delete"}
    assert causes(report) == {
        "own": ("update", "program"),
        **{f"same-{child}": (op, "provider-change") for child, op in by_bump.items()},
        "edited": ("update", "program"),
        "edited-painted": ("update", "program"),
        # The edited argument could have any of these effects too, so they stay open.
        **{f"edited-{child}": (op, "unexplained") for child, op in by_bump.items()},
        "silent-painted": ("update", "unexplained"),
        **{f"silent-{child}": (op, "unexplained") for child, op in by_bump.items()},
    }
    assert report.exit_code() == 3
    assert "kit goes from 1.0.0 to 2.0.0" in findings["same-added"].reason
    assert "you also changed `color` of edited" in findings["edited-added"].reason
    assert ("change-version", "1.0.0") in [
        (remedy.kind, remedy.version) for remedy in findings["same-renamed"].remedies
    ]
    assert "deploy on kit 1.0.0 first" in str(findings["silent-resized"].remedies)
    assert findings["same-added"].release == "kit@2.0.0"

    # A preview skips an `apply()` of an unknown value, so the delete may not be real.
    assert "inside `apply()`" in findings["same-dropped"].reason

    (ahead,) = assistant.forecast(shop.inline, "kit@3.0.0").stacks
    assert (ahead.complete, len(ahead.forecast.resources)) == (True, 3)
    edits = {(edit.type, edit.kind, edit.path) for edit in ahead.forecast.code_edits}
    assert ("kit:index:Site", "required-input", "owner") in edits
    assert not [p for p in psutil.process_iter(["cmdline"]) if str(shop.home) in str(p.info)]
    (ahead,) = assistant.forecast(shop.inline, "widgets@1.1.0").stacks
    assert [name_of(one.urn) for one in ahead.forecast.resources] == ["own"]
    assert [(one.package, len(one.urns)) for one in ahead.forecast.components] == [("kit", 12)]

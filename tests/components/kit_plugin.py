"""A component package in Python, which Pulumi serves from this source. Its children are widgets.

Release 2.0.0 adds a child, updates one, replaces one and drops one. Release 3.0.0 requires
another argument.
"""

from pathlib import Path
from typing import TypedDict

import pulumi
from pulumi.provider.experimental import component_provider_host

VERSION = Path(__file__).parent.name.rpartition("-v")[2]


class SiteArgs(TypedDict):
    color: pulumi.Input[str]
    if VERSION == "3.0.0":
        owner: pulumi.Input[str]


def declare_children(parent, name, args):
    children = {
        "painted": {"color": args["color"]},
        "resized": {"size": 1},
        "renamed": {},
        "dropped": {},
    }
    if VERSION == "2.0.0":
        del children["dropped"]
        children |= {"resized": {"size": 2}, "renamed": {"name": f"{name}-new"}, "added": {}}
    options = pulumi.ResourceOptions(parent=parent, version="1.0.0")
    for child, inputs in children.items():
        inputs = {"name": f"{name}-{child}", **inputs}
        pulumi.CustomResource("widgets:index:Widget", f"{name}-{child}", inputs, options)
    parent.register_outputs({})


class Site(pulumi.ComponentResource):
    def __init__(self, name: str, args: SiteArgs, opts: pulumi.ResourceOptions | None = None):
        super().__init__("kit:index:Site", name, dict(args), opts)
        declare_children(self, name, args)


class SilentSite(pulumi.ComponentResource):
    """Like awsx 1 and eks 3, it does not record its arguments in state."""

    def __init__(self, name: str, args: SiteArgs, opts: pulumi.ResourceOptions | None = None):
        super().__init__("kit:index:SilentSite", name, {}, opts)
        declare_children(self, name, args)


if __name__ == "__main__":
    component_provider_host([Site, SilentSite], "kit", version=VERSION)

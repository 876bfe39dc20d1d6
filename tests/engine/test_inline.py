"""An inline program leaves nothing running in the caller's process."""

import asyncio

import pulumi

from tests.support.widget_plugin import GADGET
from tests.support.workshop import Thing


def test_a_program_that_the_engine_cuts_short_leaves_no_task(shop):
    shop.deploy(lambda: Thing(GADGET, "one", "1.0.0"))
    loops = []

    def program():
        loops.append(asyncio.get_running_loop())
        refused = Thing(GADGET, "one", "1.6.0", {"token": pulumi.Output.secret("rejected-token")})
        Thing(GADGET, "two", "1.6.0", {"note": refused.address})

    report, _ = shop.check(program)
    assert "is not valid" in report.stacks[0].errors[0].message
    assert {(loop.is_closed(), len(asyncio.all_tasks(loop))) for loop in loops} == {(True, 0)}

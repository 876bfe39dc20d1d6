import typer

from assistant.cli import flags


def demo(yes: flags.Yes = False, non_interactive: flags.NonInteractive = False) -> None:
    """Show an upgrade and its repair on a sample stack, in a temporary folder.

    It needs no cloud account: the provider calls a mock API on this machine.
    """
    from assistant.cli.repairing import write_question
    from assistant.cli.terminal import Terminal
    from assistant.demo.main_case import NEW, OLD, bumped_stack
    from assistant.model.plan import Plan
    from assistant.model.report import Report
    from assistant.reports.outline import Page, count
    from assistant.reports.repairs import plan_page
    from assistant.upgrade import transaction
    from assistant.upgrade.check import report_of
    from assistant.upgrade.options import Options
    from assistant.upgrade.previewed import preview_stack
    from assistant.upgrade.rehearsal import prove
    from assistant.upgrade.repair import make_plan
    from assistant.upgrade.session import open_session

    terminal = Terminal(non_interactive=non_interactive)

    def chapter(title: str, *lines: str) -> None:
        terminal.show([Page([f"== {title} =="], [*([line] for line in lines), [""]])])

    def confirm(plan: Plan) -> bool:
        terminal.show([plan_page(plan), Page([""])])
        # The stack is the demo's own, so there is nobody whose consent is missing.
        return (
            yes or not terminal.interactive or terminal.confirm(write_question(plan), default=True)
        )

    with terminal.failures_reported(), bumped_stack(terminal.progress) as (sandbox, real):
        plugins = (
            "Plugins: the real ones."
            if real
            else "Plugins: a stand-in, since the real ones are not installed and could not be "
            "downloaded. It copies their recorded answers."
        )
        chapter(
            "1. The upgrade",
            f"pulumi-cloudflare {OLD} deployed 50 DNS records. The code now uses {NEW},",
            "and has two real edits: host1 has a new value, and host2 a new name.",
            f"Engine: Pulumi {sandbox.cli().version}. {plugins}",
        )
        with open_session(sandbox.stack(), terminal.progress) as session:
            chapter("2. assistant check")
            proof = prove(preview_stack(session, Options()))
            terminal.result(Report(stacks=(report_of(proof),)))
            terminal.show([Page([""])])
            chapter("3. assistant repair")
            result = transaction.apply(session, make_plan(proof), confirm)
        chapter("4. The final preview")
        terminal.result(result.report)
        writes = count(len(sandbox.api.writes), "write")
        terminal.show(
            [Page([""], [[f"The mock API saw {writes}. The demo's folder is now removed."]])]
        )
    raise typer.Exit(0 if result.changed else 1)

"""The run of the wizard that the manual and its picture show: one stack of the Vault example."""

from tests.support.running import pulumi
from tests.support.vault import OLD, VaultSandbox
from tests.support.wizard import screen, wizard


def deployed_example(folder, vault):
    sandbox = VaultSandbox(folder, vault)
    pulumi(sandbox, "package", "add", "terraform-provider@1.1.0", "hashicorp/vault", OLD)
    pulumi(sandbox, "up", "--yes", "--skip-preview")
    return sandbox


def upgrade_in_the_wizard(sandbox):
    """The lines on the terminal of the run before `pulumi up`, and of the run after it."""
    with wizard(sandbox) as before:
        before.answer("Upgrade which, or none?", "")
        before.answer("this bump now?", "y")
        before.answer("Back up dev", "y")
        before.answer("Accept the change to orders-db", "n")
        before.wait_for("Check dev again?")
        sandbox.edit("maxOpenConnections: 5", "maxOpenConnections: 5\n        username: vault")
        before.reply("y")
        before.answer("Accept the change to orders-db", "y")
        before.answer("Why is it fine?", "It is the server's default")
        before.end(0)
    pulumi(sandbox, "up", "--yes", "--skip-preview")
    with wizard(sandbox) as after:
        after.end(0)

    def lines(run):
        text = run.raw.replace(str(sandbox.home), "~/.pulumi")
        return screen(text.replace(str(sandbox.project), "~/secrets-platform"))

    return lines(before), lines(after)

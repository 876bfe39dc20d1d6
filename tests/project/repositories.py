"""A sandbox's project as a git repository, with a bare repository as its remote."""

from tests.support.running import run


def git(sandbox, *arguments, code=0):
    return run(sandbox, ["git", *arguments], code).stdout.strip()


def commit_all(sandbox, message):
    git(sandbox, "add", "--all")
    git(sandbox, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", message)
    return git(sandbox, "rev-parse", "HEAD")


def publish(sandbox):
    sandbox.env |= {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}
    git(sandbox, "init", "--bare", sandbox.folder / "origin.git")
    git(sandbox, "init", "--initial-branch", "main")
    git(sandbox, "remote", "add", "origin", sandbox.folder / "origin.git")
    (sandbox.project / ".git/info/exclude").write_text("venv\n.assistant-backups\n")
    commit_all(sandbox, "Start")
    git(sandbox, "push", "origin", "main")


def checkout_of(sandbox):
    """All that `propose` must leave as it is."""
    commands = ("status --porcelain --branch --ignored", "diff HEAD", "worktree list", "stash list")
    return [git(sandbox, *command.split()) for command in commands]

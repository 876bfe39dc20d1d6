"""The git repository that `propose` makes its branch in."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from assistant.model.errors import InputError
from assistant.project.commands import Command

# Marks the tool's commits. Its value is the commit's tree, so an amended one no longer matches.
_TRAILER: Final = "Proposed-tree"
_IDENTITY: Final = {"NAME": "assistant", "EMAIL": "assistant@localhost"}


@dataclass(frozen=True)
class Git:
    """Runs git in one repository or worktree."""

    folder: Path
    env: Mapping[str, str] = field(repr=False)

    @classmethod
    def around(cls, folder: Path) -> "Git":
        """The repository that holds this folder. It commits as `assistant` if git knows no user."""
        git = cls(folder, dict(os.environ))
        root = git.answer("rev-parse", "--show-toplevel")
        if root is None or git.commit_of("HEAD") is None:
            raise InputError(
                f"{folder} is not in a git repository with a commit",
                "Commit the project, or use `assistant upgrade`.",
            )
        env = dict(git.env)
        for role in ("AUTHOR", "COMMITTER"):
            if git.answer("var", f"GIT_{role}_IDENT") is None:
                env |= {f"GIT_{role}_{part}": value for part, value in _IDENTITY.items()}
        return cls(Path(root).resolve(), env)

    def run(self, *arguments: str, advice: str = "") -> str:
        return Command(self.folder, ("git", *arguments)).ask(self.env, advice).rstrip("\n")

    def answer(self, *arguments: str) -> str | None:
        """Run git and return its output, or None if it fails."""
        with suppress(InputError):
            return self.run(*arguments)
        return None

    def commit_of(self, name: str) -> str | None:
        return self.answer("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")

    def contains(self, commit: str, ancestor: str) -> bool:
        """True if `ancestor` is in the history of `commit`."""
        return self.answer("merge-base", "--is-ancestor", ancestor, commit) is not None

    def require_free_branch(self, branch: str) -> None:
        """Raise InputError unless the name is valid, and no checkout is on that branch."""
        if (
            branch.startswith("-")
            or self.answer("check-ref-format", f"refs/heads/{branch}") is None
        ):
            raise InputError(f"{branch!r} cannot be the name of a git branch")
        if f"branch refs/heads/{branch}" in self.run("worktree", "list", "--porcelain").split("\n"):
            raise InputError(
                f"The branch {branch} is checked out, so moving it would change that checkout",
                "Switch to the branch that the pull request is for, and run this again.",
            )

    def tips_of(self, branch: str) -> list[str]:
        """The branch's last commit here, and in each remote as of the last fetch."""
        refs = [f"refs/remotes/{remote}/{branch}" for remote in self.run("remote").split()]
        commits = map(self.commit_of, [f"refs/heads/{branch}", *refs])
        return list(dict.fromkeys(filter(None, commits)))

    def has_work_of_others(self, base: str, tip: str, *files: Path) -> bool:
        """True if a commit from `base` to `tip` is not this tool's, or was amended since.

        With `files`, only the commits that change those count.
        """
        shape = f"--format=%T %(trailers:key={_TRAILER},valueonly,separator=%x2C)"
        log = self.run("log", shape, f"{base}..{tip}", "--", *map(str, files))
        pairs = (line.partition(" ") for line in log.splitlines())
        return any(tree != recorded for tree, _, recorded in pairs)

    @contextmanager
    def worktree(self, folder: Path, commit: str) -> Iterator["Git"]:
        self.run("worktree", "add", "--quiet", "--detach", str(folder), commit)
        try:
            tree = Git(folder, self.env)
            if (folder / ".gitmodules").is_file():
                tree.run("submodule", "update", "--init", "--recursive")
            yield tree
        finally:
            self.answer("worktree", "remove", "--force", "--force", str(folder))

    def commit(self, message: str, changed: Iterable[Path], created: Iterable[Path] = ()) -> None:
        """Commit the changes to tracked files under `changed`, and new files under `created`.

        It does nothing if there are none.
        """
        listed = self._listed(["--modified", "--deleted"], changed)
        listed += self._listed(["--others", "--exclude-standard"], created)
        for start in range(0, len(listed), 100):  # A command line has a limit.
            self.run(
                "--literal-pathspecs", "add", "--all", "--force", "--", *listed[start : start + 100]
            )
        if self.answer("diff", "--cached", "--quiet") is None:
            trailer = f"{_TRAILER}: {self.run('write-tree')}"
            self.run("commit", "--quiet", "-m", message, "-m", trailer)

    def _listed(self, flags: list[str], places: Iterable[Path]) -> list[str]:
        inside = [str(place) for place in places if place.is_relative_to(self.folder)]
        found = inside and self.run("--literal-pathspecs", "ls-files", "-z", *flags, "--", *inside)
        return list(dict.fromkeys(filter(None, (found or "").split("\0"))))

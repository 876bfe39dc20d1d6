"""Runs a command with actionlint and shellcheck on PATH, from conda-forge if need be."""

import shutil
import sys

from tool_cache import from_conda_forge, run_with

LINTERS = ("actionlint", "shellcheck")

if __name__ == "__main__":
    prefixes = (from_conda_forge(name, name) for name in LINTERS if not shutil.which(name))
    sys.exit(run_with([prefix / "bin" for prefix in prefixes if prefix]))

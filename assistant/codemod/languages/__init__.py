"""The languages that the codemod edits. To add one, subclass `Language` and list it here."""

from typing import Final

from assistant.codemod.languages.base import Language
from assistant.codemod.languages.python import Python
from assistant.codemod.languages.typescript import TypeScript
from assistant.codemod.languages.yaml import Yaml

PYTHON: Final = Python()
TYPESCRIPT: Final = TypeScript()
YAML: Final = Yaml()
BY_RUNTIME: Final[dict[str, Language]] = {one.runtime: one for one in (PYTHON, TYPESCRIPT, YAML)}


def language_of(path: str) -> Language:
    """The language of a file, by its extension. Pulumi's own files are all YAML."""
    return next((one for one in BY_RUNTIME.values() if path.endswith(one.extensions)), YAML)

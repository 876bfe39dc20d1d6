"""How each language spells the schema's names, and values."""

import json
import re
from functools import lru_cache

from assistant.codemod.syntax.tree import File, Language, Scalar
from assistant.program.spelling import python_name, string_literal

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_YAML_WORD = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\w.-]*", re.ASCII)


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Equal for `zoneId` and `zone_id`."""
    return name.replace("_", "").lower()


def spelled(name: str, language: Language) -> str:
    return python_name(name) if language == "python" else name


def quote_of(file: File) -> str:
    return "'" if file.data.count(b"'") > file.data.count(b'"') else '"'


def scalar(value: Scalar, file: File) -> str:
    if not isinstance(value, str):
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        return repr(value) if file.language == "python" else json.dumps(value)
    if file.language == "yaml":
        return value if _YAML_WORD.fullmatch(value) else string_literal(value, "yaml")
    text = string_literal(value, file.language)
    if (quote_of(file) == "'" or '"' in value) and "'" not in value and "\\" not in value:
        return "'" + text[1:-1].replace('\\"', '"') + "'"
    return text


def key_text(key: str, file: File) -> str:
    """As a key between braces."""
    is_bare = file.language == "typescript" and _IDENTIFIER.fullmatch(key)
    return key if is_bare else scalar(key, file)

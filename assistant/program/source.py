"""Where in the program a resource is declared, as far as state records it."""

import re
from urllib.parse import unquote

from assistant.model.state import Resource

_POSITION = re.compile(r"project:///([^#]+)#(\d+)(?:,\d+)?")
_NOT_THE_USERS = re.compile(r"(?:^|/)(?:node_modules|site-packages|dist-packages)/|@v\d")


def source_of(resource: Resource) -> str | None:
    """`file:line` of the innermost frame that is not in an SDK or a language host."""
    trace = resource.fields.get("stackTrace")
    for frame in (resource.fields, *(trace if isinstance(trace, list) else ())):
        position = frame.get("sourcePosition") if hasattr(frame, "get") else None
        if match := _POSITION.fullmatch(str(position)):
            file = unquote(match[1])
            if not _NOT_THE_USERS.search(file) and not file.startswith("../../../"):
                return f"{file}:{match[2]}"
    return None


def file_and_line(source: str | None) -> tuple[str | None, int | None]:
    """The parts of what `source_of` gives."""
    file, _, line = (source or "").rpartition(":")
    return file or None, int(line) if line else None

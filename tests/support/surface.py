"""The public surface as lines of text. `python -m tests.support.surface` prints today's."""

import inspect

import typer
from pydantic import BaseModel

import assistant
from assistant.cli.app import app


def surface():
    for name in sorted(assistant.__all__):
        item = getattr(assistant, name)
        yield f"name {name}"
        if inspect.isfunction(item):
            for index, parameter in enumerate(inspect.signature(item).parameters.values()):
                place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else index
                need = "required" if parameter.default is parameter.empty else "optional"
                yield f"argument {name} {parameter.name} {place} {need}"
        elif issubclass(item, BaseModel):
            yield from (f"field {name}.{field}" for field in item.model_fields)
        else:
            yield f"error {name} {item.kind} {item.__base__.__name__}"
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        yield from (
            f"flag {name} {flag}" for parameter in command.params for flag in parameter.opts
        )


if __name__ == "__main__":
    print(*surface(), sep="\n")

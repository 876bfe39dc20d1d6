"""Deploy this, add a comment line above the class, and preview."""

from typing import Any

from pulumi import dynamic


class Greetings(dynamic.ResourceProvider):
    def create(self, props: dict[str, Any]) -> dynamic.CreateResult:
        return dynamic.CreateResult(props["name"], {**props, "text": f"hello, {props['name']}"})


class Greeting(dynamic.Resource):
    def __init__(self, name: str) -> None:
        super().__init__(Greetings(), name, {"name": name})


Greeting("alpha")
Greeting("beta")

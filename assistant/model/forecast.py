"""What a bump would do, before any code changes."""

from assistant.model.base import Model


class Forecast(Model):
    provider: str
    version: str

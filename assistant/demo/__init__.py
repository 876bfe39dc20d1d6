"""The demo's loopback API and stand-in plugin. Only the demo and the tests import this."""

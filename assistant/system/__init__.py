"""Processes, signals and sockets: what the engine and plugin layers both need from the system."""

"""Moves a project to another provider release, with the project's own package manager."""

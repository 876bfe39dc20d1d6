"""Runs the Pulumi CLI: preview, export, import, and the private copy for rehearsals."""

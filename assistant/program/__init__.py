"""The user's project and code. It returns rewrites, and never writes."""

"""`assistant upgrade`: takes a project through an upgrade, and asks before each change."""

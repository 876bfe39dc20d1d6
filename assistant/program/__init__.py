"""The user's Pulumi project as it is on disk, and the edits that a release requires of it."""

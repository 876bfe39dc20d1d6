"""What changed between the schemas of two releases. Nothing here does I/O."""

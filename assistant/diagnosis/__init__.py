"""Works out why each resource in a preview changes, and what to do about it. It does no I/O."""

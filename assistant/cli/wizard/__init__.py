"""`assistant upgrade`: a whole project through an upgrade, as a conversation."""

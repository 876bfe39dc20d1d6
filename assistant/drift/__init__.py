"""`drift`: compares the cloud with state, and remembers what it has already reported."""

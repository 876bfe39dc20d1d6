"""One module for each language's package manager. `base.Manager` is what they all provide."""

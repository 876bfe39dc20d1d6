"""Commands and the wizard: they prompt, render and choose exit codes."""

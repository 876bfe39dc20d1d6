"""Child processes, signals and loopback servers, for the packages that run Pulumi or plugins."""

"""Finds provider plugins, starts them, and calls them over Pulumi's provider protocol."""

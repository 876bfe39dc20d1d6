"""Upgrades a whole project: its package manifests, its code and the state of its stacks."""

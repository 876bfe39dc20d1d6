"""The files that users bring and keep: logs, exports, recipes, plans and backups."""

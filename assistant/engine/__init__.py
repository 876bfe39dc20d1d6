"""The Automation API: preview, export, import, and the scratch backend."""

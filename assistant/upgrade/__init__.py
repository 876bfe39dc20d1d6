"""Runs `check`, `repair` and `rollback` on a stack. Only `transaction.py` writes to its state."""

"""`check`, `repair` and `rollback`, step by step. `transaction.py` owns every write to state."""

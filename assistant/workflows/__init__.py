"""The order of the steps. `transaction.py` owns every write to state."""

"""The safety decisions: what may be repaired, and whether a preview bears that out. No I/O."""

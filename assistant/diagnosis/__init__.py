"""Evidence in, findings out. No I/O happens here."""

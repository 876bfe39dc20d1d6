"""The drift job."""

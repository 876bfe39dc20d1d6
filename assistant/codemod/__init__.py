"""`codemod`: edits the program for a new release."""

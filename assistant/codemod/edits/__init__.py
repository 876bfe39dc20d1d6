"""Edits a program for a new release. It takes text and returns text, and never writes."""

"""Text, JSON, Markdown and HTML from one model."""

"""Page layouts that features share, and their text, Markdown and HTML forms."""

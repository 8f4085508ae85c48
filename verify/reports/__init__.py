"""Results as text, JSON, Markdown, LaTeX, annotations and figures."""

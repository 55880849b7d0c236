"""LaTeX documents, terminal tables and plots."""

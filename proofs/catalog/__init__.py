"""Published statements, each with its check and its correction."""

"""The proof that an α is the best on the whole real line."""

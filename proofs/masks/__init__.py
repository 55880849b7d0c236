"""Random masks in SymPy: expectations, their normal form, and the brute-force enumerator."""

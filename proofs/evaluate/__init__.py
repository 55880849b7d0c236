"""From a SymPy expression to exact numbers, balls, mpmath or NumPy. Owns precision."""

"""α-dropout on a table of examples: the formula chooses α, and leave-one-out measures the error."""

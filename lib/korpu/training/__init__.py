"""Word vectors from token arrays."""

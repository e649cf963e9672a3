"""Numba hot loops. They know arrays and numbers, never text or files."""

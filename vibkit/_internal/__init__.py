"""Small helpers that the rest of the package shares. Not for use outside it."""

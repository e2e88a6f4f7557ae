"""The only code that touches numba's internals."""

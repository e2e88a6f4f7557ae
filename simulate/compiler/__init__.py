"""The bridge to numba. No other package touches its internals."""

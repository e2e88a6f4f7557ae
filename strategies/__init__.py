"""The built-in strategies, written with the same API as your own."""

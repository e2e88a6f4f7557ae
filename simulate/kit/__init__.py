"""What the author of a game or a strategy writes with."""

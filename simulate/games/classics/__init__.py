"""Traditional games, each in one file that uses only the kit."""

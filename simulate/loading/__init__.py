"""Finding games and strategies by name or file, with their sources and data."""

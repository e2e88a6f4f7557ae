"""The ledgers of one game: keeping them, and putting them into words."""

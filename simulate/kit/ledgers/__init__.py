"""What each seat knows of where the cards lie, and how that follows from their moves."""

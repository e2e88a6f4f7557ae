"""Playing games, for any game: seating, the loop, chunks, workers and the run folder."""

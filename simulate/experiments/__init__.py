"""The commands as library calls: what to play, when to stop, and what the tallies mean."""

"""What every game, strategy and kernel shares."""

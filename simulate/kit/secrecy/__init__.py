"""Reading the rules for which of their moves a seat can see, and making them note their moves."""

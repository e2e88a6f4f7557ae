"""What a learner is told of Pompeji: how each seat's pieces stand, and what each move does."""

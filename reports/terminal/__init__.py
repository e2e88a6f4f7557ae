"""What a command prints: its result on standard output, and its progress on standard error."""

"""One module a command, whose `tell(summary)` gives its story."""

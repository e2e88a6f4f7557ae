"""The replay viewer, in a report or on a page of its own."""

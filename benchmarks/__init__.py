"""Measurements of speed, memory and the statistics' error rates. Not part of the package."""

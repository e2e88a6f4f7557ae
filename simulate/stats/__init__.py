"""Intervals, sequential tests and ratings: arrays in, estimates out."""

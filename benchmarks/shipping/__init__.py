"""Remakes the guides that ship with Pom Pom and Pompeji: their data, strategies and pages."""

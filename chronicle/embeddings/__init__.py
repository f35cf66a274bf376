"""Vectors of words, times and events, learned from the news itself. fitting/README.md has the methods."""

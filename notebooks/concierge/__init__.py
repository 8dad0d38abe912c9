"""Lantern Travel's concierge: the lesson code that has to be a file."""

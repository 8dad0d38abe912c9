"""A deck for each lesson: reading.py reads it, choosing.py selects, deck.py writes the slides."""

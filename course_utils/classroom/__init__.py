"""For a teacher: who has passed what, and who is stuck."""

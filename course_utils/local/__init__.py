"""Real models on the learner's own computer: their files, and the engine that runs them."""

"""The agent, and the few lines that give it to the service."""

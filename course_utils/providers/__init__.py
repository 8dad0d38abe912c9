"""From settings to a chat model, embeddings and search tools. An SDK loads only when chosen."""

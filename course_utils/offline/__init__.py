"""The offline model and embedder. Start reading at `skills.py`."""

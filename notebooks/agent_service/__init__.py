"""A web service for any LangGraph graph that has `messages`. Describe yours with `spec.Service`."""

import sys

# If Jupyter is installed, importing jsonschema spends seconds on this optional grammar of IRIs.
# The service checks no formats, and None makes Python treat a module as absent.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

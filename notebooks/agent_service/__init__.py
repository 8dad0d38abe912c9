"""A web service for any LangGraph graph that has `messages`. Describe yours with `spec.Service`."""

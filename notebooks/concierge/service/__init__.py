"""The concierge as a web service: `python -m concierge.service`. See docs/service.md."""

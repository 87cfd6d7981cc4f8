"""Pacing a route that has met a rate limit. docs/pacing.md explains the design."""

"""Retry model requests through outages, and pack each real failure into a redacted ZIP."""

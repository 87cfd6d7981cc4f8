"""Capsules for the tool errors of agent frameworks. Each module imports only its own."""

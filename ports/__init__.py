"""What the core needs from outside, and the services that drive it."""

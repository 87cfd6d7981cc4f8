"""Services that drive the machines through the outbound ports."""

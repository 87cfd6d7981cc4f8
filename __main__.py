"""`python -m dsh_lifeline`."""

from .adapters.cli import main

main()

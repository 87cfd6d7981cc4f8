"""`python -m dsh_lifeline`."""

from .adapters.cli.group import main

main()

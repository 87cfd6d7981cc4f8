"""Writes the parts of the docs that come from the code: `python -m docs.generate [--check]`."""

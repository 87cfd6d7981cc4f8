"""Reads the providers' wire formats: which requests ask a model, and whether a reply is whole.

The rules are those of docs/spec/wire.md.
"""

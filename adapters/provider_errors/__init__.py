"""Reads the exceptions of model clients and HTTP libraries, without importing any of them."""

from .exceptions import classify
from .model_failure import ModelFailure
from .responses import classify_response

__all__ = ["ModelFailure", "classify", "classify_response"]

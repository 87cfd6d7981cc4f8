"""Decides what kind of failure a provider's reply is. See docs/classification.md."""

from .refinement import refine
from .replies import classify_reply
from .rules import says_model_is_missing

__all__ = ["classify_reply", "refine", "says_model_is_missing"]

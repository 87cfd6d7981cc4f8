"""Errors, their stacks and source maps, and the capsule entries made from them."""

from .error_info import ErrorInfo, Frame
from .report import stack_entries
from .trace import Excerpt, ResolvedFrame, StackTrace

__all__ = ["ErrorInfo", "Excerpt", "Frame", "ResolvedFrame", "StackTrace", "stack_entries"]

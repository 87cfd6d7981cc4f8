"""Sharing a budget, so that one large item cannot push out the small ones."""

from collections.abc import Collection


def fair_share(sizes: Collection[int], budget: int) -> int:
    """The largest size at which all items, with the larger ones cut to it, fit in `budget`."""
    left = budget
    for whole, size in enumerate(sorted(sizes)):
        share = left // (len(sizes) - whole)
        if size > share:
            return share
        left -= size
    return budget

from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lifeline.core.capsule.sharing import fair_share


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 100)), st.integers(0, 500))
def test_the_share_is_the_largest_that_fits(sizes, budget):
    def total(share):
        return sum(min(size, share) for size in sizes)

    share = fair_share(sizes, budget)
    assert total(share) <= budget
    assert total(share) == sum(sizes) or total(share + 1) > budget

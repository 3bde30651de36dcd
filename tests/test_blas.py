import pytest
from samples import EXAMPLES
from threadpoolctl import ThreadpoolController

import limner
from limner.blas import _spinning_pools, one_blas_thread


@pytest.fixture
def threads(example_library):
    """The caller has asked for three."""
    pools = _spinning_pools()
    if not len(pools):
        pytest.skip("This NumPy does not use OpenBLAS's own threads.")
    with ThreadpoolController().limit(limits=3, user_api="blas"):
        yield lambda: {each["num_threads"] for each in pools.info()}


def test_the_callers_setting_outlasts_a_result_and_an_error(threads, example_library):
    assert limner.illustrate(EXAMPLES / "article.md", example_library).placements
    assert threads() == {3}
    with pytest.raises(limner.LimnerError):
        limner.explain("bird", example_library, n=0)
    assert threads() == {3}


def test_jobs_may_end_in_any_order(threads):
    first, second = one_blas_thread(), one_blas_thread()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None)
    assert threads() == {1}
    second.__exit__(None, None, None)
    assert threads() == {3}

"""A call uses the cores that it is given."""

import pytest

from rhograph._cores import cores


@pytest.mark.parametrize(("limit", "expected"), [("1", 1), ("3,2", 3), ("64", 4), ("", 4)])
def test_the_lower_limit_holds(monkeypatch, limit, expected):
    monkeypatch.setattr("os.process_cpu_count", lambda: 4)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert cores() == expected

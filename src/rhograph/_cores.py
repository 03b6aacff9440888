"""How many cores a call may use."""

import os
from collections.abc import Callable, Sequence


def cores() -> int:
    """The cores that this process may run on, or fewer if ``OMP_NUM_THREADS`` says so."""
    available = os.process_cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    if limit.isdecimal() and int(limit) > 0:
        return min(available, int(limit))
    return available


def in_threads[Part, Result](work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """The result for each part, in their order, with a thread for each core."""
    threads = min(cores(), len(parts))
    if threads < 2:
        return [work(part) for part in parts]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))

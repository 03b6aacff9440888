"""Reaching ``global_mean_pool`` and ``global_add_pool``, which are functions and take no hooks.

A model may hold them under any name, so it is their code that is exchanged, and only while a
corrected call runs. Calls from other threads meanwhile get the plain result.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from types import FunctionType

from torch import Tensor
from torch_geometric.nn import global_add_pool, global_mean_pool

type Weigh = Callable[[str, Tensor, Tensor | None], Tensor]  # of the function's name, x and batch

_weigh: ContextVar[Weigh | None] = ContextVar("weigh", default=None)
_running: list[Weigh] = []  # of every thread
_lock = Lock()
_plain = {
    pool.__name__: FunctionType(pool.__code__, pool.__globals__)
    for pool in (global_mean_pool, global_add_pool)
}


@contextmanager
def weighed_pools(weigh: Weigh) -> Iterator[None]:
    """Have both functions pool what ``weigh`` returns in place of their ``x``."""
    token = _weigh.set(weigh)
    with _lock:
        _running.append(weigh)
        global_mean_pool.__code__ = _mean_pool.__code__
        global_add_pool.__code__ = _add_pool.__code__
    try:
        yield
    finally:
        _weigh.reset(token)
        with _lock:
            _running.remove(weigh)
            if not _running:
                global_mean_pool.__code__ = _plain["global_mean_pool"].__code__
                global_add_pool.__code__ = _plain["global_add_pool"].__code__


def run_pool(name: str, x: Tensor, batch: Tensor | None, size: int | None) -> Tensor:
    """PyG's function of this name, on weighed features if this thread is in a corrected call."""
    weigh = _weigh.get()
    if weigh is not None:
        x = weigh(name, x, batch)
    return _plain[name](x, batch, size)


# These two run among PyG's global names, so they import their own.
def _mean_pool(x: Tensor, batch: Tensor | None, size: int | None = None) -> Tensor:
    from rhograph.nn.global_pools import run_pool

    return run_pool("global_mean_pool", x, batch, size)


def _add_pool(x: Tensor, batch: Tensor | None, size: int | None = None) -> Tensor:
    from rhograph.nn.global_pools import run_pool

    return run_pool("global_add_pool", x, batch, size)

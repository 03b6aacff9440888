"""What a user's function takes."""

import inspect
from annotationlib import Format
from collections.abc import Callable


def signature(function: Callable[..., object]) -> inspect.Signature:
    """Its signature, even if an annotation names a type that only a type checker imports."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)

"""The exceptions for mistakes that a user can mend."""


class InputError(ValueError):
    """The error for bad input, a ``ValueError``.

    Its message is one line that gives the cause and the fix.

    Examples
    --------
    >>> import rhograph as rg
    >>> rg.Disk(radius=-1)
    Traceback (most recent call last):
    rhograph.errors.InputError: radius is -1; give a finite number above 0
    """


class NothingToCorrectError(InputError):
    """A density was given for a model that it cannot affect, such as an MLP."""

"""How well `rhograph classify` does with its defaults. It is not part of `all`."""

from rhograph.studies.fields import Count, Section


class Settings(Section):
    """The section `classify` of the config."""

    repeats: Count = 10

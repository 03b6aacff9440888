"""Graph classification on PROTEINS."""

from rhograph.studies.fields import Count, Positive, Section


class Settings(Section):
    """The section `proteins` of the config."""

    hidden: Count = 32
    epochs: Count = 25
    batch: Count = 64
    lr: Positive = 0.01
    repeats: Count = 10

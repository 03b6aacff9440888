"""Training on even samples of the digits, and testing on uneven ones."""

from typing import Annotated

from pydantic import Field

from rhograph.studies.fields import Count, Decay, Nodes, Positive, Section, Several

EVEN = 1.0  # the contrast of an even sample
Contrast = Annotated[Positive, Field(gt=EVEN, le=10**6)]


class Settings(Section):
    """The section `resampling` of the config."""

    nodes: Annotated[Nodes, Field(le=10_000)] = 512
    neighbors: Annotated[Count, Field(ge=5, le=50)] = 6
    contrast: Contrast = 30
    other_contrasts: Several[Contrast] = [5, 100]
    hidden: Count = 16
    epochs: Count = 4
    lr: Positive = 0.03
    decay: Decay = 0.6
    repeats: Count = 3

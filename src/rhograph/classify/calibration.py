"""Making the probability of a predicted class the chance that it is right."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from rhograph._types import Array

PULL = 2.0  # towards no change; a few validation nodes cannot overcome it
MOST_NODES = 5000  # more would not move two numbers


@dataclass(frozen=True)
class Calibration:
    """Raise probabilities to a power, then spread a share of them over all classes.

    The share is for the mistakes that a model makes however sure it is. No prediction changes.
    """

    power: float = 1.0
    spread: float = 0.0

    def __call__(self, probabilities: Array) -> Array:
        sharpened = softmax(self.power * np.log(probabilities.clip(min=1e-300)), axis=1)
        return (1 - self.spread) * sharpened + self.spread / probabilities.shape[1]

    @classmethod
    def of(cls, probabilities: Array, labels: Array) -> Calibration:
        """Find the one whose confidence best foretells which of these predictions are right."""
        stride = 1 + len(labels) // MOST_NODES
        sample = probabilities[::stride]
        hits = sample.argmax(axis=1) == labels[::stride]

        def cost(numbers: Array) -> float:
            power, spread = numbers
            confidence = cls(power, spread)(sample).max(axis=1)
            chance = np.where(hits, confidence, 1 - confidence).clip(min=1e-12)
            return PULL * (np.log(power) ** 2 + spread) - np.log(chance).sum()

        return cls(*minimize(cost, [1.0, 0.02], bounds=[(0.2, 5), (1e-4, 0.5)]).x)

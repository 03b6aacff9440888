"""The learned estimator's weights as rhograph ships them, in the file beside this module."""

from pathlib import Path

WEIGHTS = Path(__file__).with_suffix(".safetensors")

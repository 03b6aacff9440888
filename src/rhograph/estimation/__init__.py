"""Estimating the sampling density from edges alone. NumPy and SciPy only."""

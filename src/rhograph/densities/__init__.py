"""How points are drawn from a space."""

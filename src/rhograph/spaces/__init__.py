"""Where points live: one module a space, behind the interface in `base`."""

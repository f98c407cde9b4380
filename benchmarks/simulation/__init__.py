"""Do intervals cover, tests keep their level and promises hold? Run with `make simulate`."""

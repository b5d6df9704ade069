"""The engine's version. Results made by another version count as stale."""

__version__ = "0.2.0"

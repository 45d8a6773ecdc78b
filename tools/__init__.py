"""The steps behind tasks.py."""

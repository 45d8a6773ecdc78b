"""structure."""

__all__: list[str] = []

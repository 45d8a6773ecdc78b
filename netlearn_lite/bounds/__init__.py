"""bounds."""

__all__: list[str] = []

"""What the tables of a schema are declared with."""

from msgspec import Meta, Struct


def whole(low: int, high: int, description: str) -> Meta:
    return Meta(ge=low, le=high, description=description)


def about(description: str, label: str | None = None) -> Meta:
    """`label` names the key in forms and the log, where the key itself wouldn't be understood."""
    return Meta(description=description, title=label)


class Section(Struct, kw_only=True, forbid_unknown_fields=True):
    """A TOML table. A subclass repeats `kw_only=True`, which msgspec doesn't inherit."""

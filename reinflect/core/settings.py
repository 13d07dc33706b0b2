"""Applying `--set KEY=VALUE` to a system's frozen settings."""

import math
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from reinflect.core.errors import ReinflectError, suggest

T = TypeVar("T")


def override(defaults: T, settings: Mapping[str, object]) -> T:
    """A copy of a dataclass of non-negative numbers with `settings` applied, each read as its default's type."""
    instance: Any = defaults
    names = [field.name for field in fields(instance)]
    changes = {}
    for key, text in settings.items():
        if key not in names:
            raise ReinflectError(f"Unknown setting {key!r}.{suggest(key, names)} Known: {', '.join(names) or 'none'}.")
        kind = type(getattr(instance, key))
        try:
            changes[key] = kind(str(text))
        except ValueError:
            changes[key] = math.nan
        if not 0 <= changes[key] < math.inf:
            wanted = "a whole number" if kind is int else "a number"
            raise ReinflectError(f"The setting {key} takes {wanted} of 0 or more, not {text!r}.")
    return replace(instance, **changes)

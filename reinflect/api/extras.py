"""The data that a model file holds beside its weights: a language profile, and each language's statistics."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from reinflect.api.profile import Profile
from reinflect.api.slots import without_language
from reinflect.core.rows import Row
from reinflect.core.tags import language
from reinflect.system import System


def has_capitals(rows: Iterable[Row]) -> bool:
    text = "".join(row.lemma + row.form for row in rows)
    return text != text.lower()


def make_extras(profile: Profile, rows: Sequence[Row]) -> dict[str, Any]:
    """What to store with a system that was trained on the inflection `rows`."""
    from reinflect.api.analysis import learn

    by_language: dict[str, list[Row]] = {}
    for row in rows:
        by_language.setdefault(language(row.tags), []).append(row._replace(tags=without_language(row.tags)))
    return {
        "profile": profile.to_json(),
        "statistics": {code: learn(profile, own) for code, own in by_language.items()},
    }


def read_profile(system: System, extras: Mapping[str, Any]) -> Profile:
    """The stored profile. A file that `run` wrote has none, and its training data says what there is to say."""
    if "profile" in extras:
        profile = Profile.from_json(extras["profile"])
    else:
        profile = Profile(capitals=has_capitals(getattr(system, "known", ())))
    return replace(profile, slots=profile.slots or list(getattr(system, "slots", ())))

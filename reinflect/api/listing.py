"""Forms that the user supplies: given forms and overrides. They come back exactly as they were written."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from reinflect.api.profile import Profile
from reinflect.api.slots import Bundle
from reinflect.api.words import Lemma, Spelling, check_length, recase
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.dictionary.words import part_of


class Listed(NamedTuple):
    """One of the user's forms."""

    lemma: str  # without its particle, with its capitals
    bundle: Bundle
    form: str


class Listing:
    """Checked rows, by lemma. A row serves its lemma in any capitals, unless another row has just those."""

    def __init__(
        self, rows: Iterable[Row], profile: Profile, resolve: Callable[[str], Bundle], exact: bool = False
    ) -> None:
        """An `exact` listing serves only lemmas with the very same capitals."""
        self._profile, self._exact = profile, exact
        self._by_lemma: dict[str, list[Listed]] = {}
        spelling = Spelling(profile)
        for lemma, form, tags in rows:
            try:
                bundle = Bundle(tags) if isinstance(tags, str) and evidence_column(tags) else resolve(tags)
                word = spelling.lemma(spelling.typed(lemma), part_of(bundle.slot))
                spelling.typed(form, "form")
                check_length(form)
            except ReinflectError as error:
                raise ReinflectError(f"In the form given for {lemma!r:.40}: {error}") from None
            listed = Listed(nfc(word.typed), bundle, form.strip())
            self._by_lemma.setdefault(listed.lemma.lower(), []).append(listed)

    def __bool__(self) -> bool:
        return bool(self._by_lemma)

    def __iter__(self) -> Iterator[Listed]:
        return (listed for own in self._by_lemma.values() for listed in own)

    def __contains__(self, lemma: str) -> bool:
        """`lemma` is in NFC."""
        return lemma.lower() in self._by_lemma

    def of(self, lemma: Lemma) -> list[Listed]:
        """The rows that serve a lemma, those with its very capitals first. Where capitals tell words apart, a row for
        `Weg` does not serve `weg`.
        """
        typed = nfc(" ".join(lemma.typed.split()))
        rows = self._by_lemma.get(typed.lower(), [])
        exact = [listed for listed in rows if listed.lemma == typed]
        if self._exact:
            return exact
        others = [listed for listed in rows if listed.lemma != typed]
        return exact + [listed for listed in others if listed.lemma.islower() or not self._profile.capitals]

    def forms(self, lemma: Lemma, bundle: Bundle) -> list[str]:
        """A row holds with or without its hint, and for the slots that are built on its own."""
        rows = self.of(lemma)
        prefix, base = self._profile.base(bundle.slot)
        for slot in dict.fromkeys((bundle.slot, base)):
            own = [listed for listed in rows if listed.bundle.slot == slot]
            fitting = [listed for listed in own if listed.bundle.hint == bundle.hint]
            fitting = fitting or [listed for listed in own if not (listed.bundle.hint and bundle.hint)]
            if not fitting:
                continue
            first = fitting[0]
            forms = [listed.form for listed in fitting if listed[:2] == first[:2]]
            if slot != bundle.slot:
                forms = [prefix + form.removeprefix(self._profile.base(base)[0]) for form in forms]
            if first.lemma != nfc(lemma.typed):
                forms = [recase(form, lemma.typed) for form in forms]
            return list(dict.fromkeys(forms))
        return []

"""Conjugates with verbecc or mlconjug3. It runs in the peer's own environment, so it imports nothing of ours.

Arguments: the peer, and `spa` or `ron`. Standard input: JSON with verbs and the names of tenses. Standard output: JSON
with each verb's forms in the order of the tenses and of the six persons, and the seconds that they took once the peer
was loaded.
"""

import json
import sys
from collections.abc import Callable
from time import perf_counter

TENSES = {  # our bundle, then the mood and tense in verbecc, then in mlconjug3
    "spa": [
        ("V;IND;PRS;{}", "indicativo", "presente", "Indicativo", "Indicativo presente"),
        ("V;IND;PST;{};IPFV", "indicativo", "pretérito-imperfecto", "Indicativo", "Indicativo pretérito imperfecto"),
        (
            "V;IND;PST;{};PFV",
            "indicativo",
            "pretérito-perfecto-simple",
            "Indicativo",
            "Indicativo pretérito perfecto simple",
        ),
        ("V;IND;FUT;{}", "indicativo", "futuro", "Indicativo", "Indicativo futuro"),
        ("V;SBJV;PRS;{}", "subjuntivo", "presente", "Subjuntivo", "Subjuntivo presente"),
    ],
    "ron": [("V;IND;PRS;{}", "indicativ", "prezent", "Prezent", "Prezent Prezent")],
}
COMPOUND_TENSES = {  # in verbecc
    "spa": [
        ("V;IND;PRS;PRF;{}", "indicativo", "pretérito-perfecto-compuesto"),
        ("V;IND;PST;PRF;{}", "indicativo", "pretérito-pluscuamperfecto"),
        ("V;IND;FUT;PRF;{}", "indicativo", "futuro-perfecto"),
        ("V;COND;PRF;{}", "condicional", "perfecto"),
        ("V;SBJV;PRS;PRF;{}", "subjuntivo", "pretérito-perfecto"),
        ("V;SBJV;PST;PRF;{};LGSPEC1", "subjuntivo", "pretérito-pluscuamperfecto-1"),
        ("V;SBJV;PST;PRF;{}", "subjuntivo", "pretérito-pluscuamperfecto-2"),
        ("V;SBJV;FUT;PRF;{}", "subjuntivo", "futuro-perfecto"),
    ],
    "ron": [
        ("V;IND;PRS;PRF;{}", "indicativ", "perfect-compus"),
        ("V;IND;FUT;{}", "indicativ", "viitor-1"),
        ("V;IND;FUT;PRF;{}", "indicativ", "viitor-2"),
        ("V;COND;{}", "condițional", "prezent"),
        ("V;COND;PRF;{}", "condițional", "perfect"),
        ("V;SBJV;PRS;PRF;{}", "conjunctiv", "perfect"),
    ],
}
REQUIREMENTS = {  # each list is one call of pip; mlconjug3's pickles do not load in the scikit-learn that it asks for
    "verbecc": [["verbecc==2.0.3"]],
    "mlconjug3": [["mlconjug3==4.0.1"], ["scikit-learn==1.6.1"]],
}
_PERSONS = ("1s", "2s", "3s", "1p", "2p", "3p")


def _verbecc(code: str, tenses: list[list[str]]) -> Callable[[str], list[str]]:
    import verbecc

    conjugator = verbecc.CompleteConjugator({"spa": "es", "ron": "ro"}[code])

    def conjugate(verb: str) -> list[str]:
        forms = []
        for _, mood, tense, *_ in tenses:
            cells = conjugator.conjugate_mood_tense(verb, mood, tense).get_data()
            first = {cell["p"].value + cell["n"].value: cell["c"][0] for cell in reversed(cells)}  # tú, not vos
            forms += [first.get(person, "").partition(" ")[2] for person in _PERSONS]  # without the subject
        return forms

    return conjugate


def _mlconjug3(code: str, tenses: list[list[str]]) -> Callable[[str], list[str]]:
    import mlconjug3

    conjugator = mlconjug3.Conjugator({"spa": "es", "ron": "ro"}[code])

    def conjugate(verb: str) -> list[str]:
        table = conjugator.conjugate(verb).conjug_info
        return [table[mood][tense].get(person) or "" for *_, mood, tense in tenses for person in _PERSONS]

    return conjugate


def main(peer: str, code: str) -> None:
    verbs, tenses = json.load(sys.stdin)
    conjugate, forms = {"verbecc": _verbecc, "mlconjug3": _mlconjug3}[peer](code, tenses), {}
    start = perf_counter()
    for verb in verbs:
        try:
            forms[verb] = conjugate(verb)
        except Exception:  # a verb that the peer fails on is counted as failed
            continue
    print("\n" + json.dumps({"forms": forms, "seconds": perf_counter() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""`reinflect build`."""

from typing import Annotated

import typer

from reinflect.cli.common import EffortOption, Settings, pairs, progress_bars


def build(
    languages: Annotated[
        list[str], typer.Argument(metavar="CODE...", help="UniMorph languages, by ISO 639 code: nld or nl.")
    ],
    effort: EffortOption = "standard",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model on the same machine.")] = 1,
    settings: Settings = None,
) -> None:
    """Download a UniMorph language and train a model, which every command then knows by its code."""
    from reinflect.api import building
    from reinflect.catalog.unimorph import language_files, unimorph_name

    chosen = pairs(settings, "--set")
    names = list(dict.fromkeys(map(unimorph_name, languages)))
    for name in names:  # a wrong code is refused before any training
        language_files(name)
    for name in names:
        with progress_bars() as progress:
            built = building.build(name, effort=effort, seed=seed, settings=chosen, progress=progress)
        print(
            f"Built {built.name}: {built.lemmas:,} lemmas in its dictionary; accuracy {built.accuracy} on "
            f"{built.held_out:,} forms of held-out lemmas. It is stored as {built.path}.",
            flush=True,
        )

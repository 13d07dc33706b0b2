"""`reinflect models`."""

import logging

from reinflect.cli.common import AsJson
from reinflect.cli.model_options import print_json
from reinflect.core.errors import ReinflectError

log = logging.getLogger(__name__)


def models(as_json: AsJson = False) -> None:
    """List the ready and built models, with their accuracy and licence."""
    from reinflect.api.loading import BUILT, built_models, load, ready_models
    from reinflect.core.columns import aligned

    ready = ready_models()
    found = [(name, "ready", path) for name, path in ready.items()]
    found += [(BUILT + name if name in ready else name, "built", path) for name, path in built_models().items()]
    listed = []
    for name, kind, path in found:
        try:
            model = load(path)
            lemmas = len(model.dictionary)
        except ReinflectError as error:
            log.warning(str(error))
            continue
        described = {key: model.card.get(key, "") for key in ("name", "accuracy", "licence")}
        listed.append({"model": name, "kind": kind, "lemmas": lemmas, **described, "path": str(path)})
    if as_json:
        print_json(listed)
        return
    shown = ("model", "kind", "name", "lemmas", "accuracy", "licence")
    print(aligned([shown, *([str(model[key]) for key in shown] for model in listed)], left=None))

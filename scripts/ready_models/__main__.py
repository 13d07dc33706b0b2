"""Rebuild or measure the ready models. The sources are downloaded, or read from REINFLECT_MIRROR."""

import argparse
import logging
from pathlib import Path

from ready_models.build import PLANS, build
from ready_models.measure import PEER_SECTIONS, SECTIONS, report
from ready_models.suspects import suspects
from reinflect.api.loading import READY
from reinflect.core.errors import ReinflectError


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/ready", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build", help="train the models and write them")
    building.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a training setting")
    building.add_argument(
        "--keep", nargs="+", default=[], choices=("inflection", "hyphenation"), help="networks not to train again"
    )
    measuring = commands.add_parser("measure", help="print the figures of docs/ready-models.md")
    measuring.add_argument("--part", choices=("dev", "test"), default="test", help="the side of the split to score")
    measuring.add_argument(
        "--only",
        nargs="+",
        default=SECTIONS,
        choices=SECTIONS + PEER_SECTIONS,
        help="the figures to print; the last two install verbecc and mlconjug3 in the cache",
    )
    doubting = commands.add_parser("suspects", help="list likely errors of the sources")
    for command in (building, measuring, doubting):
        command.add_argument("--language", choices=PLANS, help="one model alone")
        command.add_argument("--folder", type=Path, default=READY, help="where the model files are")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("ready_models").setLevel(logging.INFO)
    try:
        for code in [options.language] if options.language else PLANS:
            path = options.folder / f"{code}.safetensors"
            if options.command == "build":
                build(code, path, dict(text.partition("=")[::2] for text in options.set), options.keep)
                print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")
            elif options.command == "suspects":
                print(suspects(code, path))
            else:
                for section in report(code, path, options.part, options.only):
                    print(section, end="\n\n", flush=True)
    except ReinflectError as error:
        parser.exit(2, f"Error: {error}\n")


main()

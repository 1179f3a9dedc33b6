"""The `devmath` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import re
import sys
from collections.abc import Sequence

from .. import __version__
from . import evaluate, info, plot, verify
from ._lookup import UsageError

COMMANDS = {"info": info, "eval": evaluate, "plot": plot, "verify": verify}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="devmath", description="CUDA's device math library on the CPU.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        # By default, argparse takes -1e-3, -inf and -2,x for options.
        command._negative_number_matcher = re.compile(r"-(\.?\d|inf|nan)", re.IGNORECASE)
        module.add_arguments(command)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    try:
        return int(COMMANDS[options.command].run(options))
    except UsageError as error:
        print(f"devmath {options.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130

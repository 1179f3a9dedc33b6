"""The `devmath` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence

from . import evaluate, info, plot, verify
from ._lookup import UsageError

COMMANDS = {"info": info, "eval": evaluate, "plot": plot, "verify": verify}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="devmath", description="CUDA's device math library on the CPU.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    options = parser.parse_args(arguments)
    try:
        return int(COMMANDS[options.command].run(options))
    except UsageError as error:
        print(f"devmath {options.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130

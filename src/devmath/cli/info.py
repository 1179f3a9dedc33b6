"""Show the version, the instruction set, the threads, and the GPU that devmath reproduces."""

import argparse

import devmath

from .. import _isa, catalogue
from ..verification.checksums import recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(options: argparse.Namespace) -> int:
    print(f"version          {devmath.__version__}")
    print(f"instruction set  {_isa.CHOSEN} (this processor runs {', '.join(_isa.AVAILABLE)})")
    print(f"threads          {devmath.get_num_threads()}")
    print(f"reproduces       {recording().gpu}, {recording().toolkit}")
    print(f"signatures       {len(catalogue.public_functions())}")
    return 0

"""`pytest --devmath` runs Triton and Numba kernels on the CPU, with the GPU's numerics."""

import importlib
import importlib.util
import os

import pytest

# Each package reads its variable when it is imported, which a conftest.py may do.
SWITCHES = {"triton": "TRITON_INTERPRET", "numba": "NUMBA_ENABLE_CUDASIM"}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--devmath", action="store_true", help="run Triton and Numba kernels on the CPU, with an H100's bits"
    )


def _present() -> list[str]:
    return [package for package in SWITCHES if importlib.util.find_spec(package)]


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if early_config.known_args_namespace.devmath:
        for package in _present():
            os.environ.setdefault(SWITCHES[package], "1")


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("devmath"):
        return
    if not _present():
        raise pytest.UsageError("--devmath needs Triton or Numba, and found neither")
    for package in _present():
        config.add_cleanup(importlib.import_module(f"devmath.interop.{package}").install().uninstall)


def pytest_report_header(config: pytest.Config) -> str | None:
    return f"devmath: H100 numerics for {' and '.join(_present())}" if config.getoption("devmath") else None

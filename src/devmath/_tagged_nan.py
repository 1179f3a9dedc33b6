"""nan and nanf. They take a string, so they are plain functions."""

import re

import numpy as np

_C_INTEGERS = {16: re.compile("0[xX][0-9a-fA-F]+"), 8: re.compile("0[0-7]*"), 10: re.compile("[1-9][0-9]*")}
_LARGEST = 2**64 - 1
_ENOUGH_DIGITS = 21  # to exceed _LARGEST in decimal, where Python refuses very long numbers


def _payload(name: str, tag: str | bytes) -> int:
    if not isinstance(tag, str | bytes):
        raise TypeError(f"{name} takes a string, and got {type(tag).__name__}")
    text = (tag.decode("latin-1") if isinstance(tag, bytes) else tag).partition("\0")[0]
    for base, pattern in _C_INTEGERS.items():
        if pattern.fullmatch(text):
            return min(int(text[:_ENOUGH_DIGITS] if base == 10 else text, base), _LARGEST)
    return 0


def nan(tag: str | bytes = "") -> np.float64:
    """A positive quiet NaN, with the low 51 bits of `tag` as its payload.

    The tag is a C integer in decimal, octal or hexadecimal, which saturates at
    2**64 - 1. Any other string, such as one with a sign or a space, stands for 0.

    Bit-exact with an H100 (CUDA 13.0).

    In CUDA:
        double nan(const char *tag)
    """
    return np.uint64(0x7FF8 << 48 | _payload("nan", tag) % 2**51).view(np.float64)


def nanf(tag: str | bytes = "") -> np.float32:
    """A positive quiet NaN, with the low 22 bits of `tag` as its payload. See `nan` for the tags.

    Bit-exact with an H100 (CUDA 13.0).

    In CUDA:
        float nanf(const char *tag)
    """
    return np.uint32(0x7FC0 << 16 | _payload("nanf", tag) % 2**22).view(np.float32)


__nv_nan, __nv_nanf = nan, nanf

"""Rounds a rational number to any IEEE-style format, in integer arithmetic."""

import math
from fractions import Fraction

import numpy as np
from ml_dtypes import finfo

MODES = ["rn", "rz", "ru", "rd"]


def exponent(value):
    """floor(log2(|value|)), of a Fraction."""
    guess = value.numerator.bit_length() - value.denominator.bit_length()
    return guess - (abs(value) < Fraction(2) ** guess)


def round_to_bits(value, dtype, mode="rn"):
    """The bits of an int, a finite float or a Fraction in `dtype`. An exact zero gives +0."""
    format_, size, negative = finfo(dtype), abs(Fraction(value)), value < 0
    binade = max(exponent(size), format_.minexp) if size else format_.minexp
    away = mode == ("rd" if negative else "ru")
    to_whole = round if mode == "rn" else math.ceil if away else math.floor
    code = (binade - format_.minexp << format_.nmant) + to_whole(size / Fraction(2) ** (binade - format_.nmant))
    infinity = (1 << format_.nexp) - 1 << format_.nmant
    return min(code, infinity if mode == "rn" or away else infinity - 1) | negative << format_.bits - 1


def round_to_float(value, dtype, mode="rn"):
    """The number with those bits, as a Python float."""
    return float(np.array(round_to_bits(value, dtype, mode), f"u{np.dtype(dtype).itemsize}").view(dtype))

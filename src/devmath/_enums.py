"""CUDA's enums for the narrow conversions. As in C, their members are also names of the package."""

from enum import IntEnum


class saturation_t(IntEnum):
    """What overflow gives: NaN or infinity, or the greatest finite value."""

    NOSAT = 0
    SATFINITE = 1


class fp8_interpretation_t(IntEnum):
    """The 8-bit formats, by their exponent and fraction bits."""

    E4M3 = 0
    E5M2 = 1


class fp6_interpretation_t(IntEnum):
    """The 6-bit formats, by their exponent and fraction bits."""

    E2M3 = 0
    E3M2 = 1


class fp4_interpretation_t(IntEnum):
    """The 4-bit format, by its exponent and fraction bits."""

    E2M1 = 0


class cudaRoundMode(IntEnum):
    """fp6 and fp4 take the first two, and e8m0 the second and third."""

    cudaRoundNearest = 0
    cudaRoundZero = 1
    cudaRoundPosInf = 2
    cudaRoundMinInf = 3


def _spellings() -> dict[str, type[IntEnum] | IntEnum]:
    """CUDA's names, and like the functions, the same without their __nv_ prefix."""
    names: dict[str, type[IntEnum] | IntEnum] = {"cudaRoundMode": cudaRoundMode, **cudaRoundMode.__members__}
    for enum in saturation_t, fp8_interpretation_t, fp6_interpretation_t, fp4_interpretation_t:
        names[enum.__name__] = names[f"__nv_{enum.__name__}"] = enum
        for member in enum:
            names[member.name] = names[f"__NV_{member.name}"] = member
    return names


ENUM_NAMES = _spellings()
globals().update(ENUM_NAMES)

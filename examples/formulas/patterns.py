"""One small kernel for each of the compiler's rules."""

import numpy as np

from devmath import __fdividef, __logf, cast, expf, fmaxf, fminf, logf, powf, sinf, sqrtf, where

from .registry import Value, pattern


@pattern
def sum_of_products(a: Value, b: Value, c: Value, d: Value) -> Value:
    return c * d + a * b


@pattern
def difference_of_products(a: Value, b: Value, c: Value, d: Value) -> Value:
    return c * d - a * b


@pattern
def deeper_product_first(a: Value, b: Value, c: Value) -> Value:
    return (a + c) * a * b + b * c


@pattern
def negative_factors(a: Value, b: Value) -> Value:
    return a * -1.3 + b * -1.7


@pattern
def product_read_by_sums(a: Value, b: Value, c: Value, d: Value) -> tuple[Value, ...]:
    m = a * b
    return m + c, d - m


@pattern
def product_read_by_a_product(a: Value, b: Value, c: Value) -> Value:
    m = a * b
    return (m + c) * m


@pattern
def shared_product_beside_another(a: Value, b: Value, c: Value, d: Value) -> tuple[Value, ...]:
    m = a * b
    return m + c * d, m + d


@pattern
def doubled_term(a: Value, b: Value, c: Value) -> Value:
    return a * 2.0 - b * c


@pattern
def product_before_a_division(a: Value, b: Value, c: Value, d: Value) -> Value:
    return c * d - a / b


@pattern
def product_before_a_branch(a: Value, c: Value, d: Value) -> Value:
    m = c * d
    return m + sinf(a)


@pattern
def product_that_moves_past_a_branch(a: Value) -> Value:
    m = a * 1.3
    return m + sinf(a)


@pattern
def product_before_a_conditional(a: Value, b: Value, c: Value, d: Value) -> Value:
    m = c * d
    return where(a > 0.0, logf(m + b), b)


@pattern
def shared_factor_in_a_conditional(a: Value, b: Value, c: Value, d: Value) -> Value:
    return where(a > 0.0, b * c, b * d) + a


@pattern
def constant_in_a_conditional(a: Value, b: Value, c: Value) -> Value:
    return where(a > 0.0, b, 1.7) * 1.3 + c


@pattern
def negative_part(a: Value) -> Value:
    return where(a < 0.0, a, 0.0)


@pattern
def free_scale(a: Value, b: Value) -> Value:
    return a * b * 0.5


@pattern
def saturation(a: Value) -> Value:
    return fmaxf(fminf(a, 1.0), 0.0)


@pattern
def needless_double(a: Value, b: Value, c: Value) -> Value:
    return cast(cast(a, np.float64) * cast(b, np.float64), np.float32) + c


@pattern
def exponential_less_a_product(a: Value, b: Value, c: Value) -> Value:
    return expf(a) - b * c


@pattern
def fast_intrinsics(a: Value, b: Value, c: Value) -> tuple[Value, ...]:
    return __logf(a) + b, c - __fdividef(a, b)


@pattern
def reciprocals(a: Value, b: Value, c: Value) -> tuple[Value, ...]:
    return 1.0 / sqrtf(a), a / expf(b), a / powf(b, c), c / 1.3, a / (1.0 / c)

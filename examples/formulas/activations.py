"""Neural networks: activations, losses and normalisation."""

import numpy as np

from devmath import (
    cast,
    erff,
    exp,
    expf,
    expm1f,
    fabsf,
    fmaxf,
    fminf,
    hexp,
    htanh,
    log,
    log1pf,
    logf,
    powf,
    rintf,
    rsqrtf,
    sincosf,
    tanhf,
    where,
)

from .registry import Value, formula


@formula("f32", "-6:6")
def gelu_tanh(x: Value) -> Value:
    return 0.5 * x * (1 + tanhf(0.7978845608 * (x + 0.044715 * x * x * x)))


@formula("f32", "-6:6")
def gelu_erf(x: Value) -> Value:
    return x * 0.5 * (1.0 + erff(x * 0.70710678))


@formula("f32", "-6:6", "-1:1")
def gelu_backward(x: Value, grad: Value) -> Value:
    cube = 0.044715 * x * x * x
    inner = 0.7978845608 * (x + cube)
    t = tanhf(inner)
    sech2 = 1.0 - t * t
    return grad * (0.5 * (1.0 + t) + x * 0.5 * sech2 * 0.7978845608 * (1.0 + 0.134145 * x * x))


@formula("f32", "-9:9", "-2:2")
def swiglu(gate: Value, up: Value) -> Value:
    return gate / (1.0 + expf(-gate)) * up


@formula("f32", "-9:9", "-1:1")
def silu_backward(x: Value, grad: Value) -> Value:
    s = 1.0 / (1.0 + expf(-x))
    return grad * s * (1.0 + x * (1.0 - s))


@formula("f32", "-9:9")
def mish(x: Value) -> Value:
    return x * tanhf(log1pf(expf(x)))


@formula("f32", "-5:5")
def selu(x: Value) -> Value:
    return 1.050701 * where(x > 0.0, x, 1.6732632 * expm1f(x))


@formula("f32", "-5:5")
def hardswish(x: Value) -> Value:
    return x * fminf(fmaxf(x + 3.0, 0.0), 6.0) / 6.0


@formula("f32", "-9:9", "0:1")
def cross_entropy_with_logits(x: Value, target: Value) -> Value:
    return fmaxf(x, 0.0) - x * target + logf(1.0 + expf(-fabsf(x)))


@formula("f32", "0.01:0.99", "0:1", 0.25, 2.5)
def focal_loss(p: Value, target: Value, alpha: Value, gamma: Value) -> Value:
    pt = p * target + (1.0 - p) * (1.0 - target)
    return -alpha * powf(1.0 - pt, gamma) * logf(pt)


@formula("f32", "-4:4", "-1:1", "0.1:4", "0.5:2", "-1:1")
def layer_norm(x: Value, mean: Value, variance: Value, weight: Value, bias: Value) -> Value:
    return (x - mean) * rsqrtf(variance + 1e-5) * weight + bias


@formula("f32", "-2:2", "-2:2", "0:2000")
def rotary_embedding(x: Value, y: Value, angle: Value) -> tuple[Value, ...]:
    s, c = sincosf(angle)
    return x * c - y * s, x * s + y * c


@formula("f32", "-4:4", 0.031, 3.0)
def fake_quantise(x: Value, scale: Value, zero_point: Value) -> Value:
    q = fminf(fmaxf(rintf(x / scale) + zero_point, -128.0), 127.0)
    return (q - zero_point) * scale


@formula("f64", "-30:30", "-30:30")
def log_add_exp(a: Value, b: Value) -> Value:
    top = where(a > b, a, b)
    return top + log(exp(a - top) + exp(b - top))


@formula("f16", "-6:6")
def half_gelu(x: Value) -> Value:
    return 0.5 * x * (1.0 + htanh(0.79788 * (x + 0.044715 * x * x * x)))


@formula("f16", "-8:8")
def half_silu(x: Value) -> Value:
    return x / (1.0 + hexp(-x))


@formula("f16", "-4:4", "-1:1", "-1:1")
def half_bias_leaky_relu(x: Value, bias: Value, residual: Value) -> Value:
    y = x + bias
    return where(y > 0.0, y, y * 0.1) + residual


@formula("f16", "-2:2", "-2:2", "-1:1", "-1:1")
def half_rotation(x: Value, y: Value, c: Value, s: Value) -> tuple[Value, ...]:
    return x * c - y * s, y * c + x * s


@formula("f16", "-6:6", "-2:2", literals="f32")
def half_geglu_in_float(gate: Value, up: Value) -> Value:
    x = cast(gate, np.float32)
    return cast(0.5 * x * (1.0 + erff(x * 0.70710678)), np.float16) * up


@formula("bf16", "-4:4", "0.5:2", "0.5:2", "-1:1")
def bfloat16_scale_residual(x: Value, scale: Value, weight: Value, residual: Value) -> Value:
    return x * scale * weight + residual

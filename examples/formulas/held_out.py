"""Twenty formulas that were written after the compiler's rules were fixed, to measure how well those carry over."""

import numpy as np
from ml_dtypes import bfloat16

from devmath import (
    atan2f,
    cast,
    cbrtf,
    cos,
    cosf,
    erfc,
    exp,
    expf,
    fabsf,
    floorf,
    fmaxf,
    fminf,
    hexp,
    hlog,
    hsqrt,
    log,
    log10f,
    logf,
    powf,
    sin,
    sinf,
    sqrt,
    sqrtf,
    tanhf,
    where,
)

from .registry import Value, formula


@formula("f32", "-9:9", "-1:1", 1.702)
def quick_gelu_backward(x: Value, grad: Value, alpha: Value) -> Value:
    s = 1.0 / (1.0 + expf(-alpha * x))
    return grad * (s + alpha * x * s * (1.0 - s))


@formula("f32", "-4:4", "-4:4", "-4:4", "-4:4", "-2:2")
def lstm_cell(i: Value, f: Value, g: Value, o: Value, cell: Value) -> tuple[Value, ...]:
    cell = cell / (1.0 + expf(-f)) + tanhf(g) / (1.0 + expf(-i))
    return tanhf(cell) / (1.0 + expf(-o)), cell


@formula("f32", "-3:3", "-3:3", 1.35)
def huber_loss(prediction: Value, target: Value, delta: Value) -> Value:
    error = fabsf(prediction - target)
    return where(error <= delta, 0.5 * error * error, delta * (error - 0.5 * delta))


@formula("f32", "-2:2", "0.2:3", "-2:2", "0.2:3")
def gaussian_kl(mean1: Value, sigma1: Value, mean2: Value, sigma2: Value) -> Value:
    gap = mean1 - mean2
    return logf(sigma2 / sigma1) + (sigma1 * sigma1 + gap * gap) / (2.0 * sigma2 * sigma2) - 0.5


@formula("f32", "-5:5", "1:9", "-5:5", "1:9")
def online_softmax_merge(top1: Value, sum1: Value, top2: Value, sum2: Value) -> tuple[Value, ...]:
    top = fmaxf(top1, top2)
    return top, sum1 * expf(top1 - top) + sum2 * expf(top2 - top)


@formula("f32", "-1:1", "-1:1", "-1:1", "1e-4^1", 2e-3, 0.9, 0.999)
def adamax(
    weight: Value, grad: Value, m: Value, u: Value, rate: Value, beta1: Value, beta2: Value
) -> tuple[Value, ...]:
    m = m * beta1 + grad * (1.0 - beta1)
    u = fmaxf(beta2 * u, fabsf(grad) + 1e-8)
    return weight - rate / (1.0 - powf(beta1, 7.0)) * m / u, m, u


@formula("f32", "-3:3", "-3:3", "-2:2", 0.7, 0.01)
def pendulum_step(angle: Value, phase: Value, speed: Value, damping: Value, dt: Value) -> tuple[Value, ...]:
    force = -9.81 * sinf(angle) - damping * speed + 1.2 * cosf(phase)
    speed = speed + force * dt
    return angle + speed * dt, speed


@formula("f32", "0.5:2", "-1:1", "-1:1", "3:9")
def euler_flux(density: Value, mx: Value, my: Value, energy: Value) -> tuple[Value, ...]:
    u = mx / density
    pressure = 0.4 * (energy - 0.5 * (mx * mx + my * my) / density)
    return mx * u + pressure, my * u, (energy + pressure) * u, fabsf(u) + sqrtf(1.4 * pressure / density)


@formula("f32", "-80:30", "0:1", 0.025)
def hodgkin_huxley_gate(v: Value, n: Value, dt: Value) -> Value:
    alpha = 0.01 * (v + 55.0) / (1.0 - expf(-(v + 55.0) / 10.0))
    beta = 0.125 * expf(-(v + 65.0) / 80.0)
    return n + dt * (alpha * (1.0 - n) - beta * n)


@formula("f32", "0.01:1", "0.01:1", "0.01:1")
def oklab_hue(r: Value, g: Value, b: Value) -> Value:
    x = cbrtf(0.41222147 * r + 0.53633254 * g + 0.05144599 * b)
    y = cbrtf(0.2119035 * r + 0.6806995 * g + 0.10739696 * b)
    z = cbrtf(0.08830246 * r + 0.28171884 * g + 0.6299787 * b)
    return atan2f(0.02590404 * x + 0.78277177 * y - 0.80867577 * z, 1.9779985 * x - 2.4285922 * y + 0.4505937 * z)


@formula("f32", "0:50", "-1:1", "-1:1")
def gradient_noise(x: Value, slope0: Value, slope1: Value) -> Value:
    t = x - floorf(x)
    fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
    return slope0 * t * (1.0 - fade) + slope1 * (t - 1.0) * fade


@formula("f32", "-1:1", "-1:1", "-1:1", "-1:1", 0.3)
def smooth_union(x: Value, y: Value, z: Value, other: Value, k: Value) -> Value:
    d = sqrtf(x * x + y * y + z * z) - 0.6
    h = fminf(fmaxf(0.5 + 0.5 * (other - d) / k, 0.0), 1.0)
    return other + (d - other) * h - k * h * (1.0 - h)


@formula("f32", "-1:1", "-1:1", -12.0, 4.0)
def compressor_gain(re: Value, im: Value, threshold: Value, ratio: Value) -> Value:
    level = 10.0 * log10f(re * re + im * im + 1e-12)
    return powf(10.0, where(level > threshold, (threshold - level) * (1.0 - 1.0 / ratio), 0.0) / 20.0)


@formula("f64", "0.01:0.08", "0.25:30", 0.4, 0.05, 0.015)
def vasicek_bond(rate: Value, years: Value, a: Value, b: Value, sigma: Value) -> Value:
    duration = (1.0 - exp(-a * years)) / a
    drift = (b - sigma * sigma / (2.0 * a * a)) * (duration - years) - sigma * sigma * duration * duration / (4.0 * a)
    return exp(drift - duration * rate)


@formula("f64", "50:150", "50:150", "0.1:3", 0.03, 0.25)
def call_theta(spot: Value, strike: Value, years: Value, rate: Value, sigma: Value) -> Value:
    root = sqrt(years)
    d1 = (log(spot / strike) + (rate + sigma * sigma / 2.0) * years) / (sigma * root)
    decay = -spot * 0.3989422804014327 * exp(-d1 * d1 / 2.0) * sigma / (2.0 * root)
    return decay - rate * strike * exp(-rate * years) * 0.5 * erfc((sigma * root - d1) * 0.7071067811865476)


@formula("f64", "-1.5:1.5", "-3:3", "0:9000")
def geodetic_to_cartesian(latitude: Value, longitude: Value, height: Value) -> tuple[Value, ...]:
    s = sin(latitude)
    n = 6378137.0 / sqrt(1.0 - 0.00669437999014 * s * s)
    ring = (n + height) * cos(latitude)
    return ring * cos(longitude), ring * sin(longitude), (n * (1.0 - 0.00669437999014) + height) * s


def growth(y: Value) -> Value:
    return 1.3 * y * (1.0 - y / 7.0)


@formula("f64", "0.1:9", 0.1)
def runge_kutta(y: Value, h: Value) -> Value:
    k1 = growth(y)
    k2 = growth(y + 0.5 * h * k1)
    k3 = growth(y + 0.5 * h * k2)
    k4 = growth(y + h * k3)
    return y + h / 6.0 * (k1 + 2.0 * k2 + 2.0 * k3 + k4)


@formula("f16", "-6:6", "-1:1", "0.1:2")
def half_softplus_update(x: Value, state: Value, variance: Value) -> Value:
    step = hlog(1.0 + hexp(x))
    return state * hexp(-step) + step * x / hsqrt(variance)


@formula("f16", "0:1", "0:1", "0:1", "0:1")
def half_alpha_over(front: Value, front_alpha: Value, back: Value, back_alpha: Value) -> tuple[Value, ...]:
    alpha = front_alpha + back_alpha * (1.0 - front_alpha)
    return (front * front_alpha + back * back_alpha * (1.0 - front_alpha)) / alpha, alpha


@formula("bf16", "-3:3", "-3:3", "-1:1", 0.8, 0.95, 7.5, literals="f32")
def bfloat16_diffusion_step(
    sample: Value, noise: Value, unguided: Value, alpha: Value, previous: Value, guidance: Value
) -> Value:
    base = cast(unguided, np.float32)
    e = base + guidance * (cast(noise, np.float32) - base)
    clean = (cast(sample, np.float32) - sqrtf(1.0 - alpha) * e) / sqrtf(alpha)
    return cast(sqrtf(previous) * clean + sqrtf(1.0 - previous) * e, bfloat16)

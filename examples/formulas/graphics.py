"""Shading, colour and geometry."""

from devmath import fmaxf, fminf, powf, sqrtf, where

from .registry import Value, formula


@formula("f32", "-1:2", "-0.5:0.2", "0.7:1.5")
def smoothstep(x: Value, low: Value, high: Value) -> Value:
    t = fminf(fmaxf((x - low) / (high - low), 0.0), 1.0)
    return t * t * (3.0 - 2.0 * t)


@formula("f32", "0:1")
def srgb(linear: Value) -> Value:
    return where(linear <= 0.0031308, 12.92 * linear, 1.055 * powf(linear, 0.41666666) - 0.055)


@formula("f32", "0.01^16")
def filmic_tone_map(x: Value) -> Value:
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)


@formula("f32", "0:1", "0.05:1")
def ggx(cosine: Value, roughness: Value) -> Value:
    a2 = roughness * roughness
    d = cosine * cosine * (a2 - 1.0) + 1.0
    return a2 / (3.14159265 * d * d)


@formula("f32", "-1:1", "-1:1", "-3:-1", "-0.5:0.5", "-0.5:0.5", "0.7:1", 0.8)
def ray_sphere(ox: Value, oy: Value, oz: Value, dx: Value, dy: Value, dz: Value, radius: Value) -> Value:
    a = dx * dx + dy * dy + dz * dz
    b = 2.0 * (ox * dx + oy * dy + oz * dz)
    c = ox * ox + oy * oy + oz * oz - radius * radius
    discriminant = b * b - 4.0 * a * c
    return where(discriminant < 0.0, -1.0, (-b - sqrtf(discriminant)) / (2.0 * a))


@formula("f32", "-1:1", "-1:1", "-1:1", "-1:1", "-1:1", "-1:1")
def unit_normal(ax: Value, ay: Value, az: Value, bx: Value, by: Value, bz: Value) -> tuple[Value, ...]:
    x = ay * bz - az * by
    y = az * bx - ax * bz
    z = ax * by - ay * bx
    length = sqrtf(x * x + y * y + z * z)
    return x / length, y / length, z / length


@formula("f32", "-1:0.3", "-0.6:0.6")
def mandelbrot(cx: Value, cy: Value) -> Value:
    x = cx
    y = cy
    for _ in range(4):
        new_x = x * x - y * y + cx
        y = 2.0 * x * y + cy
        x = new_x
    return x * x + y * y


@formula("f16", "0:1", "0:1", "0:1")
def half_luma(r: Value, g: Value, b: Value) -> Value:
    return 0.299 * r + 0.587 * g + 0.114 * b


@formula("f16", "0:1", "0:1", "0:1", "0:1", "0:1", "0:1")
def half_bilinear(a: Value, b: Value, c: Value, d: Value, u: Value, v: Value) -> Value:
    top = a + u * (b - a)
    bottom = c + u * (d - c)
    return (1.0 - v) * top + v * bottom

"""One step of each of the usual optimisers."""

from devmath import copysignf, sqrt, sqrtf

from .registry import Value, formula


@formula("f32", "-1:1", "-1:1", "-1:1", 0.01, 0.9, 1e-4)
def nesterov(
    weight: Value, grad: Value, velocity: Value, rate: Value, momentum: Value, decay: Value
) -> tuple[Value, ...]:
    grad = grad + decay * weight
    velocity = momentum * velocity + grad
    return weight - rate * (grad + momentum * velocity), velocity


@formula("f32", "-1:1", "-1:1", "-1:1", "1e-6^1", 1e-3, 0.9, 0.999, 0.65, 0.0099, 0.01)
def adamw(
    weight: Value,
    grad: Value,
    m: Value,
    v: Value,
    rate: Value,
    beta1: Value,
    beta2: Value,
    correction1: Value,
    correction2: Value,
    decay: Value,
) -> tuple[Value, ...]:
    m = beta1 * m + (1.0 - beta1) * grad
    v = beta2 * v + (1.0 - beta2) * grad * grad
    step = (m / correction1) / (sqrtf(v / correction2) + 1e-8)
    return weight - rate * (step + decay * weight), m, v


@formula("f32", "-1:1", "-1:1", "1e-6^1")
def rmsprop(weight: Value, grad: Value, square: Value) -> tuple[Value, ...]:
    square = 0.99 * square + 0.01 * grad * grad
    return weight - 0.001 * grad / sqrtf(square + 1e-8), square


@formula("f32", "-1:1", "-1:1", "-1:1", 1e-4, 0.1)
def lion(weight: Value, grad: Value, m: Value, rate: Value, decay: Value) -> tuple[Value, ...]:
    update = copysignf(1.0, m * 0.9 + grad * 0.1)
    return weight * (1.0 - rate * decay) - rate * update, m * 0.99 + grad * 0.01


@formula("f64", "-1:1", "-1:1", "1e-6^1", "1e-6^1", 0.95)
def adadelta(weight: Value, grad: Value, square: Value, delta_square: Value, rho: Value) -> tuple[Value, ...]:
    square = rho * square + (1.0 - rho) * grad * grad
    delta = sqrt(delta_square + 1e-6) / sqrt(square + 1e-6) * grad
    return weight - delta, square, rho * delta_square + (1.0 - rho) * delta * delta


@formula("f16", "-1:1", "-1:1", "-1:1", 0.01, 0.9)
def half_momentum(weight: Value, grad: Value, velocity: Value, rate: Value, momentum: Value) -> tuple[Value, ...]:
    velocity = momentum * velocity - rate * grad
    return weight + velocity, velocity


@formula("f16", "-1:1", "-1:1", 0.99)
def half_moving_average(average: Value, x: Value, decay: Value) -> Value:
    return average * decay + x * (1.0 - decay)

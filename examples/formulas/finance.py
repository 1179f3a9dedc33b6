"""Option prices, paths and rates."""

from devmath import exp, expf, fabsf, fmax, fmaxf, log, logf, normcdf, pow, sqrt, sqrtf, where

from .registry import Value, formula


def normal_cdf(d: Value) -> Value:
    """Abramowitz and Stegun's formula 26.2.17."""
    k = 1.0 / (1.0 + 0.2316419 * fabsf(d))
    series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))))
    tail = 0.39894228 * expf(-0.5 * d * d) * series
    return where(d > 0.0, 1.0 - tail, tail)


@formula("f32", "5:30", "1:100", "0.25:10", 0.02, 0.3)
def black_scholes(spot: Value, strike: Value, years: Value, rate: Value, volatility: Value) -> Value:
    root = sqrtf(years)
    d1 = (logf(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / (volatility * root)
    d2 = d1 - volatility * root
    discounted = strike * expf(-rate * years)
    return spot * normal_cdf(d1) - discounted * normal_cdf(d2)


@formula("f64", "5:30", "1:100", "0.25:10", "0.1:0.5", 0.02)
def black_76(forward: Value, strike: Value, years: Value, volatility: Value, rate: Value) -> Value:
    deviation = volatility * sqrt(years)
    d1 = log(forward / strike) / deviation + 0.5 * deviation
    return exp(-rate * years) * (forward * normcdf(d1) - strike * normcdf(d1 - deviation))


@formula("f32", "50:150", "-4:4", 0.05, 0.2, 0.004)
def brownian_step(price: Value, z: Value, drift: Value, volatility: Value, dt: Value) -> Value:
    return price * expf((drift - 0.5 * volatility * volatility) * dt + volatility * sqrtf(dt) * z)


@formula("f32", "0:20", "0:20", "50:150", 0.52, 0.999, 100.0)
def binomial_step(up: Value, down: Value, spot: Value, p: Value, discount: Value, strike: Value) -> Value:
    return fmaxf(discount * (p * up + (1.0 - p) * down), strike - spot)


@formula("f64", "-0.01:0.2", "-4:4", 1.5, 0.04, 0.3, 0.004)
def heston_variance(v: Value, z: Value, kappa: Value, theta: Value, xi: Value, dt: Value) -> Value:
    positive = fmax(v, 0.0)
    return v + kappa * (theta - positive) * dt + xi * sqrt(positive * dt) * z


@formula("f64", "1e4^1e6", "0.01:0.1", "12:360")
def annuity(principal: Value, annual_rate: Value, months: Value) -> Value:
    rate = annual_rate / 12.0
    return principal * rate / (1.0 - pow(1.0 + rate, -months))

"""Forces, integrators and other physics."""

from devmath import asin, cos, cosf, erfc, exp, expf, expm1, logf, pow, rsqrtf, sin, sqrt, sqrtf

from .registry import Value, formula


@formula("f32", "-9:9", "-9:9", "-9:9", "0.1:2")
def gravity(dx: Value, dy: Value, dz: Value, mass: Value) -> tuple[Value, ...]:
    inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01)
    pull = mass * inverse * inverse * inverse
    return dx * pull, dy * pull, dz * pull


@formula("f32", "0.8:9", 1.1, 0.24)
def lennard_jones(r2: Value, sigma: Value, epsilon: Value) -> tuple[Value, ...]:
    s2 = sigma * sigma / r2
    s6 = s2 * s2 * s2
    return 4.0 * epsilon * (s6 * s6 - s6), 24.0 * epsilon * (2.0 * s6 * s6 - s6) / r2


@formula("f32", "-9:9", "-9:9", "-9:9", 0.01)
def verlet(x: Value, v: Value, a: Value, dt: Value) -> tuple[Value, ...]:
    return x + v * dt + 0.5 * a * dt * dt, v + a * dt


@formula("f32", "1e-6:1", "0:1")
def box_muller(u: Value, v: Value) -> Value:
    return sqrtf(-2.0 * logf(u)) * cosf(6.2831853 * v)


@formula("f32", "-4:4", "-1:1", "0.5:2")
def gaussian(x: Value, mean: Value, sigma: Value) -> Value:
    z = (x - mean) / sigma
    return expf(-0.5 * z * z) / (sigma * 2.5066283)


@formula("f32", "0.9:1.1", "-0.1:0.1", "-0.1:0.1", "0:0.2", 1.7)
def lattice_boltzmann(density: Value, ux: Value, uy: Value, f: Value, omega: Value) -> Value:
    cu = 3.0 * (ux + uy)
    equilibrium = 0.027777778 * density * (1.0 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy))
    return f - omega * (f - equilibrium)


@formula("f64", "-20:20", "-20:20", "0:50", 0.01)
def lorenz(x: Value, y: Value, z: Value, dt: Value) -> tuple[Value, ...]:
    for _ in range(3):
        dx = 10.0 * (y - x)
        dy = x * (28.0 - z) - y
        dz = x * y - 2.6666666666666665 * z
        x = x + dt * dx
        y = y + dt * dy
        z = z + dt * dz
    return x, y, z


@formula("f64", "0:6.28", "0:0.8")
def kepler(mean_anomaly: Value, eccentricity: Value) -> Value:
    anomaly = mean_anomaly
    for _ in range(3):
        error = anomaly - eccentricity * sin(anomaly) - mean_anomaly
        anomaly = anomaly - error / (1.0 - eccentricity * cos(anomaly))
    return anomaly


@formula("f64", "2e-7:3e-6", "1000:9000")
def planck(wavelength: Value, temperature: Value) -> Value:
    return 1.191042972e-16 / (pow(wavelength, 5.0) * expm1(0.01438776877 / (wavelength * temperature)))


@formula("f64", "0.5:9", "-1:1", 0.35)
def ewald(r: Value, charges: Value, alpha: Value) -> Value:
    return charges * (erfc(alpha * r) / r + 1.1283791670955126 * alpha * exp(-alpha * alpha * r * r)) / (r * r)


@formula("f64", "-1.5:1.5", "-3:3", "-1.5:1.5", "-3:3")
def haversine(latitude1: Value, longitude1: Value, latitude2: Value, longitude2: Value) -> Value:
    north = sin((latitude2 - latitude1) / 2.0)
    east = sin((longitude2 - longitude1) / 2.0)
    return 12742.0 * asin(sqrt(north * north + cos(latitude1) * cos(latitude2) * east * east))

"""The special function unit's instructions, and the fast-math intrinsics that are built on them."""

from collections.abc import Iterator

from ._schema import Function, Group

TURN, POSITIVE, EXPONENT, QUOTIENT = "-3.14:3.14", "1e-6^1e6", "-20:20", "-9:9 0.01^100"
SINE, COSINE = "n = phase_of(a); sfu_sin(a, n)", "n = phase_of(a); sfu_cos(a, n)"
TANGENT = "n = phase_of(a); t = fast_sincos(a, n, u); canonical(approx_divide(t, u, ftz))"
POWER = "t = log2_of_power(a, b, ftz); n = ex2_argument(t); approx_ex2(t, n, ftz)"


def fast(name: str, kernel: str, doc: str, domain: str, outputs: str = "f32") -> Function:
    return Function(
        name=f"__{name}",
        family="fast",
        signature=f"{' '.join(['f32'] * len(domain.split()))}->{outputs}",
        kernel=kernel,
        doc=doc,
        libdevice="" if name == "tanhf" else f"__nv_fast_{name}",
        cost=0.3,
        domain=domain,
        cuda="__sincosf(a, &r, &s)" if name == "sincosf" else "",
    )


def power_of_two(exponent: str, ftz: str = "ftz") -> str:
    return f"n = ex2_argument({exponent}); approx_ex2({exponent}, n, {ftz})"


def ptx(instruction: str, signature: str, kernel: str, doc: str, domain: str, rounding: str = "rn") -> Function:
    inputs, output = (side.split() for side in signature.split("->"))
    binding = {"f32": '"{}f"({})', "u32": '"{}r"({})', "f16": '"{}h"(*(u16*)&{})', "bf16": '"{}h"(*(u16*)&{})'}
    registers = ",".join(f"%{k}" for k in range(len(inputs) + 1))
    reads = ", ".join(binding[kind].format("", name) for kind, name in zip(inputs, "ab", strict=False))
    return Function(
        name=f"ptx.{instruction.replace('.', '_')}",
        family="ptx",
        signature=signature,
        kernel=kernel,
        doc=f"The instruction {instruction}: {doc}",
        rounding=rounding,
        cost=0.3,
        domain=domain,
        cuda=f'asm("{instruction} {registers};" : {binding[output[0]].format("=", "r")} : {reads})',
    )


def instructions() -> Iterator[Function]:
    for suffix, flag, subnormals in ("", False, ""), (".ftz", True, " Subnormal inputs and results become zeros."):
        for instruction, kernel, meaning, domain in [
            ("ex2.approx", power_of_two("a", str(flag)), "about 2**a", EXPONENT),
            ("lg2.approx", f"approx_lg2(a, {flag})", "about log2(a)", POSITIVE),
            ("rcp.approx", f"approx_rcp(a, {flag})", "about 1 / a", POSITIVE),
            ("rsqrt.approx", f"approx_rsqrt(a, {flag})", "about 1 / sqrt(a)", POSITIVE),
            ("sqrt.approx", f"approx_sqrt(a, {flag})", "about sqrt(a)", POSITIVE),
            ("sin.approx", SINE, "about sin(a), with an absolute error", TURN),
            ("cos.approx", COSINE, "about cos(a), with an absolute error", TURN),
            ("div.approx", f"canonical(approx_divide(a, b, {flag}))", "about a / b, but 0 for |b| > 2**126", QUOTIENT),
            ("div.full", f"canonical(full_divide(a, b, {flag}))", "about a / b, over the full range", QUOTIENT),
        ]:
            signature = "f32 f32->f32" if domain == QUOTIENT else "f32->f32"
            yield ptx(f"{instruction}{suffix}.f32", signature, kernel, f"{meaning}.{subnormals}", domain)


TF32 = "the bits of a, with 10 fraction bits left"

GROUP = Group(
    sources=["policy", "sfu", "approximate", "formats"],
    interleave=4,
    functions=[
        fast("sinf", SINE, "Fast sine. Its error is absolute, and grows outside [-pi, pi].", TURN),
        fast("cosf", COSINE, "Fast cosine. Its error is absolute, and grows outside [-pi, pi].", TURN),
        fast("sincosf", "n = phase_of(a); fast_sincos(a, n, s)", "__sinf(a) and __cosf(a).", TURN, "f32 f32"),
        fast("tanf", TANGENT, "Fast tangent: __fdividef(__sinf(a), __cosf(a)).", TURN),
        fast("tanhf", "sfu_tanh(a)", "Fast hyperbolic tangent, good to about 11 bits.", "-5:5"),
        fast("expf", power_of_two("log2_of_exp(a)"), "Fast e**a. Its error grows with |a|.", EXPONENT),
        fast("exp10f", power_of_two("log2_of_exp10(a)"), "Fast 10**a. Its error grows with |a|.", EXPONENT),
        fast("logf", "fast_log(a, ftz)", "Fast natural logarithm. Near 1 its error is absolute.", POSITIVE),
        fast("log2f", "approx_lg2(a, ftz)", "Fast base-2 logarithm. Near 1 its error is absolute.", POSITIVE),
        fast("log10f", "fast_log10(a, ftz)", "Fast base-10 logarithm. Near 1 its error is absolute.", POSITIVE),
        fast("powf", POWER, "Fast a**b, as 2**(b * __log2f(a)): NaN for a < 0.", "0.01^100 -5:5"),
        fast("fdividef", "canonical(approx_divide(a, b, ftz))", "Fast a / b, but 0 for |b| > 2**126.", QUOTIENT),
        *instructions(),
        ptx("tanh.approx.f32", "f32->f32", "sfu_tanh(a)", "about tanh(a).", "-5:5"),
        ptx("ex2.approx.f16", "f16->f16", "ex2_truncated(a, HALF)", "about 2**a.", "-8:8", "rz"),
        ptx("tanh.approx.f16", "f16->f16", "tanh_truncated(a, HALF)", "about tanh(a).", "-5:5", "rz"),
        ptx("ex2.approx.ftz.bf16", "bf16->bf16", "ex2_truncated(a, BFLOAT16)", "about 2**a.", EXPONENT, "rz"),
        ptx("tanh.approx.bf16", "bf16->bf16", "tanh_truncated(a, BFLOAT16)", "about tanh(a).", "-5:5", "rz"),
        ptx("cvt.rna.tf32.f32", "f32->u32", "tf32_ties_away(a)", f"{TF32}. Ties round away from zero.", EXPONENT),
        ptx("cvt.rn.tf32.f32", "f32->u32", "tf32(a, NEAREST)", f"{TF32}. Ties round to even.", EXPONENT),
        ptx("cvt.rz.tf32.f32", "f32->u32", "tf32(a, ZERO)", f"{TF32}, rounded toward zero.", EXPONENT),
    ],
)

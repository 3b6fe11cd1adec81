"""Fits the polynomials of the device maths. Needs mpmath.

    python3 toolkit/fit_polynomials.py
    clang-format-22 -i toolkit/include/heddle/math/*_polynomials.h

Each polynomial gets the fewest terms that meet its tolerance. Lawson's reweighting turns a least
squares fit into a minimax one, and each coefficient is rounded before the higher ones are solved.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore[import-not-found]

mp.mp.dps = 70
Number = Any  # mpmath's numbers have no static type.
Function = Callable[[Number], Number]
PRECISION = {"float": 24, "double": 53}
SAMPLES = 160
MAX_TERMS = 40


def one(_: Number) -> Number:
    return 1


def identity(x: Number) -> Number:
    return x


def square(x: Number) -> Number:
    return x * x


@dataclass(frozen=True)
class Fit:
    """P on [low, high], such that exact(x) = base(x) + factor(x) P(x)."""

    name: str
    meaning: str
    low: Number
    high: Number
    exact: Function
    base: Function = lambda _: 0
    factor: Function = one
    center: float = 0  # P is expanded in powers of x - center.
    tolerance: float = 0.25  # In units of 2^-precision, relative to `scale`.
    scale: Function | None = None  # The exact value, unless given.


def round_to(precision: int, value: Number) -> Number:
    with mp.workprec(precision):
        return +value


def least_squares(
    points: list[Number], values: list[Number], weights: list[Number], terms: int, precision: int
) -> list[Number]:
    """Solves the normal equations, rounding each coefficient as it is found."""
    moments, right = [], []
    for power in range(2 * terms - 1):
        moments.append(mp.fsum(weights))
        if power < terms:
            right.append(mp.fdot(weights, values))
        weights = [w * x for w, x in zip(weights, points, strict=True)]
    rows = [moments[i : i + terms] for i in range(terms)]
    for pivot in reversed(range(terms)):
        for i in range(pivot):
            ratio = rows[i][pivot] / rows[pivot][pivot]
            right[i] -= ratio * right[pivot]
            for j in range(i + 1):
                rows[i][j] = rows[j][i] = rows[i][j] - ratio * rows[pivot][j]
    result: list[Number] = []
    for i in range(terms):
        result.append(round_to(precision, (right[i] - mp.fdot(rows[i][:i], result)) / rows[i][i]))
    return result


def solve(fit: Fit, precision: int) -> list[Number]:
    """The coefficients, lowest power first."""
    middle, radius = (mp.mpf(fit.low) + fit.high) / 2, (mp.mpf(fit.high) - fit.low) / 2
    nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * SAMPLES)) for i in range(SAMPLES)]
    exact = cache(fit.exact)
    points = [x - fit.center for x in nodes]
    values = [(exact(x) - fit.base(x)) / fit.factor(x) for x in nodes]
    gains = [abs(fit.factor(x) / (fit.scale or exact)(x)) * 2**precision for x in nodes]

    def errors(coefficients: list[Number]) -> list[Number]:
        descending = coefficients[::-1]
        samples = zip(points, values, gains, strict=True)
        return [abs(mp.polyval(descending, x) - value) * gain for x, value, gain in samples]

    weights = [gain**2 for gain in gains]
    for terms in range(2, MAX_TERMS):
        unrounded = least_squares(points, values, weights, terms, mp.mp.prec)
        if max(errors(unrounded)) <= fit.tolerance:
            break
    else:
        raise ValueError(f"{fit.name} needs more than {MAX_TERMS} terms")
    candidates = []
    for _ in range(30 if terms < 12 else 4):
        coefficients = least_squares(points, values, weights, terms, precision)
        misses = errors(coefficients)
        candidates.append((max(misses), coefficients))
        weights = [w * miss for w, miss in zip(weights, misses, strict=True)]
    return min(candidates)[1]


def of_root(function: Function) -> Function:
    return lambda z: function(mp.sqrt(z))


def odd(name: str, function: Function, high: Number, tolerance: float = 0.25) -> Fit:
    """For a function that starts as x + c x^3."""
    meaning = f"{name}(x) = x + x^3 P(x^2)"
    return Fit(
        name, meaning, 0, high**2, of_root(function), mp.sqrt, lambda z: z**1.5, 0, tolerance
    )


def elementary(real: str) -> Iterator[Fit]:
    single = real == "float"
    eighth_turn = mp.pi / 4 * 1.005  # The quadrant comes from a rounded product.
    half_ln2 = mp.ln2 / 2 * 1.001

    yield odd("sin", mp.sin, eighth_turn)
    yield Fit("cos", "cos(x) = 1 + x^2 P(x^2)", 0, eighth_turn**2, of_root(mp.cos), one, identity,
              tolerance=1.2 if single else 0.25)  # fmt: skip
    yield odd("tan", mp.tan, eighth_turn, 0.5)
    yield Fit("sinpi", "sin(pi x) = pi x + x^3 P(x^2)", 0, 1 / 16, of_root(mp.sinpi),
              lambda z: mp.pi * mp.sqrt(z), lambda z: z**1.5)  # fmt: skip
    yield Fit("cospi", "cos(pi x) = 1 + x^2 P(x^2)", 0, 1 / 16, of_root(mp.cospi), one, identity)
    yield odd("asin", mp.asin, 0.5)
    yield odd("atan", mp.atan, 1, 0.5)
    yield Fit("exp", "exp(x) = 1 + x + x^2 P(x)", -half_ln2, half_ln2, mp.exp, lambda x: 1 + x,
              square)  # fmt: skip
    yield Fit("expm1", "exp(x) - 1 = x + x^2 P(x)", -half_ln2, half_ln2, mp.expm1, identity, square,
              tolerance=0.1)  # fmt: skip
    yield Fit("exp2", "2^x = 1 + x P(x)", -0.5, 0.5, lambda x: 2**x, one, identity)
    yield odd("sinh", mp.sinh, 1)
    largest_ratio = 3.001 - 2 * mp.sqrt(2)
    if single:
        yield odd("tanh", mp.tanh, 0.625)
        yield Fit("log1p", "log(1 + x) = x + x^2 P(x)", mp.sqrt(0.4999) - 1, mp.sqrt(2.001) - 1,
                  mp.log1p, identity, square)  # fmt: skip
    else:
        yield odd("atanh", mp.atanh, 0.1716, 0.1)
    yield Fit("fine_atanh", "atanh(x) = x + x^3 / 3 + x^5 P(x^2), with bits to spare", 0,
              largest_ratio**2, of_root(mp.atanh), lambda z: z**0.5 + z**1.5 / 3, lambda z: z**2.5,
              tolerance=2**-7 if single else 2**-11)  # fmt: skip


def erfcx(x: Number) -> Number:
    return mp.exp(x * x) * mp.erfc(x)


def erfinv_of_log(w: Number) -> Number:
    """erfinv(x), where w = -log(1 - x^2)."""
    log_tail = -w - mp.log(1 + mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_tail, mp.sqrt(w) * 0.9)


def error_functions(real: str) -> Iterator[Fit]:
    single = real == "float"
    yield Fit("erf", "erf(x) = x + x P(x^2)", 0, 1, of_root(mp.erf), mp.sqrt, mp.sqrt)
    least_weight = 2.0 ** (4 - PRECISION[real])
    yield Fit("log_erfc", "erfc(x) = exp(P(x)), well enough for erf", 1, 4 if single else 6,
              lambda x: mp.log(mp.erfc(x)), center=1, tolerance=0.5,
              scale=lambda x: 1 / max(mp.erfc(x), least_weight))  # fmt: skip

    def flattened(q: Number) -> Number:
        x = 3 * (1 + q) / (1 - q)
        return (1 + 2 * x) * erfcx(x)

    yield Fit("erfcx", "(1 + 2 x) erfcx(x) = 1 + u P(2 u - 1), where u = x / (x + 3)", -1, 1,
              flattened, one, lambda q: (1 + q) / 2, tolerance=0.5)  # fmt: skip
    yield Fit("erfinv", "erfinv(x) = x (sqrt(pi) / 2 + w P(w)), where w = -log(1 - x^2)", 0, 6.25,
              lambda w: erfinv_of_log(w) / mp.sqrt(-mp.expm1(-w)), lambda _: mp.sqrt(mp.pi) / 2,
              identity, center=3, tolerance=0.5)  # fmt: skip
    yield Fit("erfinv_tail", "erfinv(x) = s + P(1 / sqrt(s)), where s^2 = -log(1 - x^2)",
              (104 if single else 745) ** -0.25, 6.25**-0.25, lambda t: erfinv_of_log(t**-4),
              lambda t: t**-2, center=0.4375, tolerance=0.5)  # fmt: skip


def gamma_functions() -> Iterator[Fit]:
    for name, zero in (("one", 1), ("two", 2)):
        yield Fit(f"lgamma_near_{name}", f"lgamma({zero} + x) = x P(x)", -0.5, 0.5,
                  partial(lambda zero, x: mp.loggamma(zero + x), zero), factor=identity,
                  tolerance=0.5)  # fmt: skip

    def remainder(x: Number) -> Number:
        return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2

    yield Fit("stirling", "What Stirling's formula leaves of lgamma(x) is P(1 / x^2) / x", 0, 0.01,
              lambda z: remainder(z**-0.5), factor=mp.sqrt, scale=one)  # fmt: skip


def bessel_functions(order: int) -> Iterator[Fit]:
    j, y, i = (partial(f, order) for f in (mp.besselj, mp.bessely, mp.besseli))
    power, times = (mp.sqrt, "x ") if order else (one, "")

    def y_regular(x: Number) -> Number:
        return y(x) - 2 / mp.pi * (mp.log(x) * j(x) - order / x)

    def hankel(z: Number) -> Number:
        x = z**-0.5
        phase = x - (2 * order + 1) * mp.pi / 4
        return mp.sqrt(mp.pi * x / 2) * mp.mpc(j(x), y(x)) * mp.expj(-phase)

    yield Fit(f"y{order}_regular", f"Y{order}(x) less its singular terms is {times}P(x^2)", 0, 0.36,
              of_root(y_regular), factor=power, scale=of_root(y))  # fmt: skip
    yield Fit(f"hankel_p{order}", f"Hankel's P{order}(x) is P(1 / x^2)", 0, 1 / 64,
              lambda z: hankel(z).real, tolerance=1)  # fmt: skip
    yield Fit(f"hankel_q{order}", f"Hankel's Q{order}(x) is P(1 / x^2) / x", 0, 1 / 64,
              lambda z: hankel(z).imag, factor=mp.sqrt, scale=one, tolerance=1)  # fmt: skip
    yield Fit(f"i{order}", f"I{order}(x) = {times}P(x^2)", 0, 36, of_root(i), factor=power)
    yield Fit(f"i{order}_tail", f"I{order}(x) = exp(x) P(1 / x) / sqrt(x)", 1 / 720, 1 / 6,
              lambda t: i(1 / t) * mp.exp(-1 / t) / mp.sqrt(t), center=0.0625,
              tolerance=1)  # fmt: skip


def literal(real: str, value: Number) -> str:
    if real == "double":
        return repr(float(value))
    return repr(float(f"{float(value):.9g}")) + "f"


def horner_call(real: str, center: float, coefficients: list[Number]) -> str:
    variable = f"x - {literal(real, center)}" if center else "x"
    return f"horner({variable}, {', '.join(literal(real, c) for c in reversed(coefficients))})"


def definition(fit: Fit, real: str) -> str:
    call = horner_call(real, fit.center, solve(fit, PRECISION[real]))
    return (
        f"// {fit.meaning}. Fitted on [{float(fit.low):.3g}, {float(fit.high):.3g}].\n"
        f"__HEDDLE_MATH__ {real} {fit.name}_polynomial({real} x) {{ return {call}; }}\n"
    )


def piecewise(name: str, function: Function, edges: list[float]) -> str:
    """One polynomial between each pair of edges, centered on the zero there if there is one."""
    lines = []
    for low, high in zip(edges, edges[1:], strict=False):
        center = round((low + high) / 2, 3) if low else 0.0
        if function(low) * function(high) < 0:
            center = float(mp.findroot(function, (low, high), solver="anderson"))
        value = function(mp.mpf(center))
        offset = partial(lambda center, x: x - center, center)
        constant = partial(lambda value, _: value, value)
        fit = Fit(name, "", low, high, function, constant, offset, center, tolerance=0.5)
        call = horner_call("double", center, [value, *solve(fit, PRECISION["double"])])
        lines.append(
            f"if (x < {high}) {{ return {call}; }}" if high < edges[-1] else f"return {call};"
        )
    return (
        f"// {name.upper()}(x) on [{edges[0]}, {edges[-1]}].\n"
        f"__HEDDLE_MATH_LARGE__ double {name}_polynomial(double x) {{ {' '.join(lines)} }}\n"
    )


def write(family: str, definitions: list[str]) -> None:
    path = Path(__file__).parent / "include/heddle/math" / f"{family}_polynomials.h"
    path.write_text(
        "// Generated by toolkit/fit_polynomials.py. Do not edit.\n#pragma once\n\n"
        '#include "format.h"\n\nnamespace __heddle_math {\n\n'
        + "\n".join(definitions)
        + "\n}  // namespace __heddle_math\n"
    )


def main() -> None:
    write("elementary", [definition(f, real) for real in PRECISION for f in elementary(real)])
    write(
        "special",
        [definition(fit, real) for real in PRECISION for fit in error_functions(real)]
        + [definition(fit, "double") for fit in gamma_functions()],
    )
    write(
        "bessel",
        [
            piecewise("j0", partial(mp.besselj, 0), [0, 1.5, 4, 7, 8]),
            piecewise("j1", partial(mp.besselj, 1), [0, 2, 5.4, 8]),
            piecewise("y0", partial(mp.bessely, 0), [0.6, 1.2, 2, 3, 5.3, 8]),
            piecewise("y1", partial(mp.bessely, 1), [0.6, 1, 1.6, 2.9, 4.2, 6.9, 8]),
        ]
        + [definition(fit, "double") for order in (0, 1) for fit in bessel_functions(order)],
    )


if __name__ == "__main__":
    main()

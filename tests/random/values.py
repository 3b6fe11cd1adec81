"""Random expressions. Each has type u32, no side effect, and is defined for all its operands."""

import random
import re
from collections.abc import Sequence
from enum import IntEnum

from kernel import Kind, Node


class Agreement(IntEnum):
    """Which threads are sure to get the same value."""

    NONE = 0
    WARP = 1
    BLOCK = 2


CONSTANTS = ["0u", "1u", "2u", "3u", "7u", "31u", "32u", "100u", "255u", "0x80000000u", "~0u"]

LEAVES = {
    Agreement.NONE: [
        *["a", "b", "c"] * 3,
        *["tid", "gid", "lane", "threadIdx.x", "threadIdx.y", "threadIdx.z"],
    ],
    Agreement.WARP: ["(tid / 32)", "in32[tid >> 5]"],
    # The last two are the same for a whole block, but look as if they were not.
    Agreement.BLOCK: ["u", "v", "p", "q", "bid", "blockDim.x", "flat[gid]", "flat[tid % 7]"],
}

OPERATIONS = [
    *[f"($0 {operator} $1)" for operator in "++--*^^&|"],
    "($0 << ($1 & 31))",
    "($0 >> ($1 & 31))",
    "u32(int($0) >> ($1 & 31))",
    "($0 * 4 + 1)",
    "($0 >> 3)",
    "(0u - $0)",
    "($0 / ($1 | 1))",
    "($0 % (($1 & 255) + 1))",
    "($0 / 7)",
    "u32(int($0) % 10)",
    "divide($0, ($1 & 7) - 3)",
    "fold(u64($0) * $1 / (u64($2) + 1))",
    "fold(u64(i64(int($0)) * int($1)))",
    "min($0, $1)",
    "u32(max(int($0), int($1)))",
    "u32(u8($0))",
    "u32(i8($0))",
    "u32(i16($0))",
    "u32(__popc($0))",
    "u32(__clz($0))",
    "__brev($0)",
    "__umulhi($0, $1)",
    "__funnelshift_l($0, $1, $2)",
    "__byte_perm($0, $1, $2 & 0x7777)",
    "($0 < $1 ? $2 : $0)",
    "($0 & 1 ? $1 : $2)",
    "table[$0 % 16]",
    "collatz($0 & 63, $1 & 7)",
    # Floating point that is exact or correctly rounded, whether or not it is fused.
    "u32(float($0 & 4095) * 0.5f + float($1 & 255))",
    "__float_as_uint(float($0) / float($1 | 1))",
    "__float_as_uint(sqrtf(float($0)))",
    "u32(double($0) * 0.25 + double($1 & 255))",
]

CONDITIONS = [
    "$0 & 1",
    "$0 & 4",
    "$0 % 3",
    "$0 % 5 == 0",
    "$0 < $1",
    "int($0) >= int($1)",
    "($0 & 3) == ($1 & 3)",
    "($0 & 1) && ($1 & 2)",
    "($0 & 3) == 0 || $1 % 3 == 0",
]
# Those by which a gang is often wholly on or wholly off.
POSITIONS = [
    "tid == 0",
    "tid < 20",
    "tid >= kBlock / 2",
    "gid < q",
    "lane < 16",
    "threadIdx.y == 1",
]

# Indices into an input, which may be negative.
UNIFORM_INDICES = ["$0 % 1024", "bid", "sixteen"]
INDICES = [
    *UNIFORM_INDICES,
    "gid",
    "int(gid) - 5",
    "gid + $0 % 4",
    "gid * 2",
    "gid * 3 + 1",
    "gid / 2",
    "gid ^ 1",
    "gid % 24",
    "-int(gid)",
    "kGrid - 1 - gid",
    "threadIdx.y * q + threadIdx.x",
    "threadIdx.x * sixteen + threadIdx.y",
    "int($0 % 2048) - 1024",
    # These wrap around in the middle of a gang.
    "u8(tid + 250)",
    "i8(tid + 123)",
    "(gid + 0xfffffff3u + sixteen)",
    "u64(gid - 13 + (sixteen - 16)) % 4096",
    "i64(int(gid + 0x7ffffffdu + (sixteen - 16))) % 1000",
]

# How an element of each size becomes a u32, and the reverse.
READERS = {
    8: ["u32({})", "u32(i8({}))"],
    16: ["u32({})", "u32(i16({}))"],
    32: ["{}"],
    64: ["fold({})"],
    128: ["fold({})", "u32({}.z)"],
}
WRITERS = {8: "{}", 16: "{}", 32: "{}", 64: "u64({}) * 0x10000001", 128: "spread({})"}
SIZES = [8, 16, 32, 32, 32, 64, 128]


def arity(text: str) -> int:
    return len(set(re.findall(r"\$\d", text)))


class Values:
    """Makes expressions. `extra` holds the further forms that the place of use allows."""

    def __init__(self, rng: random.Random, extra: Sequence[tuple[Agreement, str]]) -> None:
        self.rng = rng
        self.extra = extra

    def value(self, agreement: Agreement = Agreement.NONE, depth: int = 2) -> Node:
        rng = self.rng
        extra = [text for level, text in self.extra if level >= agreement]
        roll = rng.random()
        if roll < 0.15 and extra:
            text = rng.choice(extra)
        elif roll < 0.3 and depth > 0:
            text = self.load(agreement)
        elif roll < 0.75 and depth > 0:
            text = rng.choice(OPERATIONS)
        elif rng.random() < 0.15:
            text = rng.choice(CONSTANTS)
        else:
            level = agreement if rng.random() < 0.7 else Agreement.BLOCK
            text = rng.choice(LEAVES[level])
        return self.fill(text, agreement, depth - 1, Kind.VALUE)

    def condition(self, agreement: Agreement) -> Node:
        by_position = agreement is Agreement.NONE and self.rng.random() < 0.25
        return self.fill(self.rng.choice(POSITIONS if by_position else CONDITIONS), agreement, 1)

    def fill(
        self,
        text: str,
        agreement: Agreement = Agreement.NONE,
        depth: int = 2,
        kind: Kind = Kind.FIXED,
    ) -> Node:
        """Puts a new value in each of the text's holes."""
        return Node(text, tuple(self.value(agreement, depth) for _ in range(arity(text))), kind)

    def load(self, agreement: Agreement) -> str:
        size = self.rng.choice(SIZES)
        reader = self.rng.choice(READERS[size])
        if agreement is not Agreement.NONE:
            return reader.format(f"in{size}[{self.rng.choice(UNIFORM_INDICES)}]")
        if self.rng.random() < 0.15:  # The lanes that are off would read gigabytes away.
            return f"(gid >= 3 ? {reader.format(f'in{size}[gid - 3]')} : 0u)"
        return reader.format(f"in{size}[{self.rng.choice(INDICES)}]")

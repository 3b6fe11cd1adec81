"""A generated kernel as a tree, and its CUDA source."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

Extent = tuple[int, int, int]


class Kind(Enum):
    """What a node is, and so which simplifications leave the kernel well defined."""

    VALUE = auto()  # Of type u32. An operand, or a constant, may take its place.
    SEQUENCE = auto()  # Of statements. Any of them may be left out.
    GUARD = auto()  # A condition and arms. An arm may take its place.
    FIXED = auto()


@dataclass(frozen=True)
class Node:
    """Source text in which $0, $1 and so on stand for the parts."""

    text: str
    parts: tuple["Node", ...] = ()
    kind: Kind = Kind.FIXED

    def __str__(self) -> str:
        if self.kind is Kind.SEQUENCE:
            return "\n".join(map(str, self.parts))
        return re.sub(r"\$(\d)", lambda hole: str(self.parts[int(hole[1])]), self.text)


# What the body may use, last first. Each is written out only if something after it needs it.
DEFINITIONS = {
    "own": "u32 own[8];\nfor (u32 k = 0; k < 8; ++k) own[k] = in32[gid + k];",
    "own8": "u8 own8[5] = {1, 2, 3, 4, 5};",
    "tally": "__shared__ u32 tally[16];\n"
    "for (u32 k = tid; k < 16; k += kBlock) tally[k] = 0;\n__syncthreads();",
    "shared8": "__shared__ u8 shared8[kBlock];\nshared8[tid] = tid;",
    "shared16": "__shared__ u16 shared16[kBlock];\nshared16[tid] = gid;",
    "shared32": "__shared__ u32 shared32[kBlock];\nshared32[tid] = gid * gid;",
    "shared64": "__shared__ u64 shared64[kBlock];\nshared64[tid] = in64[gid];",
    "shared128": "__shared__ float4 shared128[kBlock];\nshared128[tid] = in128[gid];",
    "timers": "__shared__ volatile u32 timers[kBlock];",
    "slots": "u32* slots = board + bid * kBlock;",
    "a": "u32 a = in32[gid];",
    "b": "u32 b = gid;",
    "c": "u32 c = 1;",
    "wide": "u64 wide = in64[gid];",
    "real": "float real = tid;",
    "u": "u32 u = p;",
    "v": "u32 v = bid;",
    "warp": "const u32 warp = tid / 32 < kBlock / 32 ? ~0u : (1u << kBlock % 32) - 1;",
    "lane": "const u32 lane = tid % 32;",
    "gid": "const u32 gid = bid * kBlock + tid;",
    "bid": "const u32 bid = blockIdx.x + gridDim.x * blockIdx.y;",
    "tid": "const u32 tid = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);",
}

# How each piece of a thread's state reaches its result.
OBSERVATIONS = {
    "a": "a",
    "b": "3 * b",
    "c": "5 * c",
    "u": "7 * u",
    "v": "9 * v",
    "wide": "fold(wide)",
    "real": "__float_as_uint(real)",
    "own": "own[gid % 8]",
    "own8": "own8[gid % 5]",
    "tally": "(__syncthreads(), tally[tid % 16])",
}


def mentions(text: str, name: str) -> bool:
    return re.search(rf"\b{name}\b", text) is not None


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, text.splitlines()):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines)


@dataclass(frozen=True)
class Kernel:
    seed: int
    grid: Extent
    block: Extent
    body: Node

    def __str__(self) -> str:
        text = str(self.body)
        state = [term for name, term in OBSERVATIONS.items() if mentions(text, name)]
        text += f"\nresult[gid] = {' + '.join(state) or '1'};"
        # Counters and masks are declared here, so that no goto jumps over a declaration.
        if numbered := sorted(set(re.findall(r"\b[im]\d+_\b", text))):
            text = f"u32 {', '.join(f'{name} = 0' for name in numbered)};\n{text}"
        for name, definition in DEFINITIONS.items():
            if mentions(text, name):
                text = f"{definition}\n{text}"
        block = math.prod(self.block)
        sizes = f"constexpr u32 kBlock = {block}, kGrid = {block * math.prod(self.grid)};"
        return indent(f"KERNEL(kernel{self.seed}) {{\n{sizes}\n{text}\n}}")


def program(kernels: Iterable[Kernel]) -> str:
    """A whole CUDA program, which runs the kernel whose seed is its argument."""
    definitions, cases = "", ""
    for k in kernels:
        definitions += f"{k}\n\n"
        cases += f"    {{{k.seed}, (const void*)kernel{k.seed}, dim3{k.grid}, dim3{k.block}}},\n"
    main = f"int main(int argc, char** argv) {{\n  return run({{\n{cases}  }}, argc, argv);\n}}\n"
    return f'#include "harness.h"\n\n{definitions}{main}'

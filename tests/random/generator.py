"""Random kernels that have one right answer.

A kernel ends, because every loop counts to a small bound. It has no race, because a thread writes
only its own slots, reads others' only between two barriers with no write between them, and ignores
what a contended atomic returns. Barriers and warp operations appear only where the generator knows
which threads are together.
"""

import itertools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from kernel import Extent, Kernel, Kind, Node
from values import READERS, SIZES, WRITERS, Agreement, Values

BLOCKS: list[Extent] = [
    *[(n, 1, 1) for n in (1, 7, 32, 33, 48, 64, 100, 128, 256)],
    *[(16, 16, 1), (8, 8, 1), (32, 3, 1), (5, 7, 1), (12, 6, 1), (1, 40, 1), (40, 2, 1)],
    *[(4, 4, 4), (3, 5, 7), (8, 2, 6), (16, 1, 3), (2, 2, 17)],
]
GRIDS: list[Extent] = [(1, 1, 1), (3, 1, 1), (2, 2, 1)]
MOST_THREADS = 2048  # kThreads in harness.h.

# A thread's own elements of an output. No two forms overlap.
OWN_SLOTS = [
    "gid",
    "2 * kThreads - 1 - gid",
    "2 * kThreads + gid * 3",
    "2 * kThreads + gid * 3 + 1 + $0 % 2",
    "5 * kThreads + gid * 1237 % kThreads",
    "6 * kThreads + gid - 16 + sixteen",
    "7 * kThreads + tid * gridDim.x * gridDim.y + bid",
]
NEIGHBORS = ["(tid + 1) % kBlock", "kBlock - 1 - tid", "$0 % kBlock", "tid / 2", "0"]
# Indices that move with a loop's counter, and which threads agree on them if they do on that.
STEPPING_INDICES = {
    "{i}": Agreement.BLOCK,
    "{i} * 2 + bid": Agreement.BLOCK,
    "gid + {i}": Agreement.NONE,
    "int(gid) - int({i})": Agreement.NONE,
    "{i} * 3 + threadIdx.y * q + threadIdx.x": Agreement.NONE,
}

ASSIGNMENTS = [
    *[f"{name} {operator} $0;" for name in "abc" for operator in ("=", "+=", "^=")],
    "a = a * 33 + $0;",
    "++c;",
    "wide = wide * 5 + $0;",
    "wide ^= wide >> ($0 & 63);",
    "real = real * 0.5f + float($0 & 255);",
    "own[$0 % 8] += $1;",
    "b += own[$0 % 8];",
    "own8[$0 % 5] = $1;",
]
ATOMICS = [
    "atomicAdd(&totals[0], $0);",
    "atomicAdd(&totals[$0 % 16], $1);",
    "atomicMax(&totals[16 + $0 % 16], $1);",
    "atomicMin((int*)&totals[32 + bid % 16], int($0));",
    "atomicXor(&totals[48 + lane], $0);",
    "atomicAdd((u64*)&totals[80] + $0 % 4, u64($1) << 8);",
    "atomicAdd(&tally[$0 % 16], $1);",
    "atomicAdd(&tally[3], 1u);",
    "a += atomicAdd(&totals[kThreads + gid], $0);",
    "b += atomicCAS(&totals[kThreads + gid], 0u, $0);",
]
BARRIERS = [
    *["__syncthreads();"] * 3,
    "u += __syncthreads_count($0 & 1);",
    "v += __syncthreads_or($0 % 64 == 0) != 0;",
    "u ^= __syncthreads_and($0 % 64 != 0) != 0;",
]
VOTES = [
    "a ^= __ballot_sync({mask}, $0 & 1);",
    "b += __any_sync({mask}, $0 % 16 == 0) != 0;",
    "c += __all_sync({mask}, $0 % 16 != 0) != 0;",
    "a += __match_any_sync({mask}, $0 % 4);",
    "__syncwarp({mask});",
]
# Each shuffle, and the lane that it reads.
SHUFFLES = {
    "__shfl_sync({mask}, $0, {step}, {width})": "lane / {width} * {width} + {step}",
    "__shfl_sync({mask}, $0, b % {width}, {width})": "lane / {width} * {width} + b % {width}",
    "__shfl_xor_sync({mask}, $0, {step}, {width})": "lane ^ {step}",
    "__shfl_up_sync({mask}, $0, {step}, {width})": "lane - (lane % {width} >= {step}) * {step}",
    "__shfl_down_sync({mask}, $0, {step}, {width})": (
        "lane + (lane % {width} + {step} < {width}) * {step}"
    ),
}


@dataclass(frozen=True)
class Company:
    """The threads that, unless they have returned, are sure to reach a place together."""

    agreement: Agreement
    mask: str = ""  # Names those of them that are in this thread's warp.

    def after_branch(self, agreement: Agreement) -> "Company":
        if agreement is Agreement.NONE:
            return ALONE
        return replace(self, agreement=min(self.agreement, agreement))


ALONE = Company(Agreement.NONE)


@dataclass(frozen=True)
class Place:
    company: Company
    depth: int = 0
    # Each jump in reach, with the company that must take it together.
    jumps: tuple[tuple[str, Company], ...] = ()
    values: tuple[tuple[Agreement, str], ...] = ()
    sharing: bool = False  # Others are reading this thread's shared slots.

    def inside(self, company: Company, *jumps: str) -> "Place":
        """A new break or continue hides the outer one."""
        outer = [jump for jump in self.jumps if jump[0] not in jumps]
        reachable = (*outer, *((jump, company) for jump in jumps))
        return replace(self, company=company, depth=self.depth + 1, jumps=reachable)

    def knowing(self, *values: tuple[Agreement, str]) -> "Place":
        return replace(self, values=self.values + values)


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.seed = seed
        self.numbers = itertools.count()
        self.budget = rng.choice([3, 6, 12, 20, 30])
        self.block = rng.choice(BLOCKS)
        # Each kernel leaves features out, so that the fast paths that they rule out are tested too.
        self.uses_barriers = rng.random() < 0.6
        self.uses_warps = rng.random() < 0.3
        self.uses_returns = rng.random() < 0.4
        self.uses_gotos = rng.random() < 0.4
        self.uses_atomics = rng.random() < 0.4
        self.uses_waits = rng.random() < (0.6 if self.uses_warps else 0.15)

    def kernel(self) -> Kernel:
        mask = "warp" if math.prod(self.block) % 32 else "~0u"
        place = Place(Company(Agreement.BLOCK, mask))
        statements = [self.grid_stride_loop(place)] if self.rng.random() < 0.2 else []
        while self.budget > 0:
            statements.append(self.statement(place))
        body = Node("", tuple(statements), Kind.SEQUENCE)
        # Only in a long grid does a worker get neighboring blocks, which it may fuse.
        longest = (min(MOST_THREADS // math.prod(self.block), 61), 1, 1)
        return Kernel(self.seed, self.rng.choice([*GRIDS, longest, longest]), self.block, body)

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}_"

    def values(self, place: Place) -> Values:
        return Values(self.rng, place.values)

    def agreement(self) -> Agreement:
        return self.rng.choices(list(Agreement), [5, 1, 4])[0]

    def sequence(self, place: Place) -> Node:
        statements = [self.statement(place) for _ in range(self.rng.randint(1, 3))]
        return Node("", tuple(statements), Kind.SEQUENCE)

    def statement(self, place: Place) -> Node:
        self.budget -= 1
        nests = place.depth < 4 and self.budget > 0
        whole_block = place.company.agreement is Agreement.BLOCK
        barriers = self.uses_barriers and whole_block
        warps = self.uses_warps and place.company != ALONE
        weights: dict[Callable[[Place], Node], float] = {
            self.assignment: 5,
            self.uniform_assignment: 1 * whole_block,
            self.global_access: 3,
            self.shared_write: 2 * (self.uses_barriers and not place.sharing),
            self.atomic: 1.5 * self.uses_atomics,
            self.wait: 3 * self.uses_waits,
            self.barrier: 2 * barriers,
            self.warp_operation: 5 * warps,
            self.jump: 3 * bool(place.jumps),
            self.early_return: 0.7 * self.uses_returns,
            self.branch: 4 * nests,
            self.loop: 4 * nests,
            self.accumulation: 1.5 * (place.depth < 3),
            self.grid_stride_loop: 1 * (nests and place.depth == 0),
            self.switch: 0.7 * nests,
            self.skip: 1 * (nests and self.uses_gotos),
            self.two_entry_loop: 0.5 * (nests and self.uses_gotos),
            self.exchange: 4 * (nests and barriers and not place.sharing),
            self.ragged_loop: 0.2 * (nests and barriers),
            self.masked_branch: 1.5 * (nests and warps),
        }
        return self.rng.choices(list(weights), list(weights.values()))[0](place)

    def assignment(self, place: Place) -> Node:
        return self.values(place).fill(self.rng.choice(ASSIGNMENTS))

    def uniform_assignment(self, place: Place) -> Node:
        return self.values(place).fill(f"{self.rng.choice('uv')} += $0;", Agreement.BLOCK)

    def atomic(self, place: Place) -> Node:
        return self.values(place).fill(self.rng.choice(ATOMICS), depth=1)

    def wait(self, place: Place) -> Node:
        """Looks like a wait for another thread, and often lasts long enough to be suspended."""
        rounds = self.rng.choice(["$0 % 150", "70 + $0 % 4 * 9", "$0 % 8 == 0 ? 200 : 0"])
        text = f"timers[tid] = {rounds};\nwhile (timers[tid] != 0) timers[tid] = timers[tid] - 1;"
        return self.values(place).fill(text, depth=1)

    def barrier(self, place: Place) -> Node:
        return self.values(place).fill(self.rng.choice(BARRIERS), depth=1)

    def global_access(self, place: Place) -> Node:
        values, size = self.values(place), self.rng.choice(SIZES)
        element = values.fill(f"out{size}[{self.rng.choice(OWN_SLOTS)}]", depth=1)
        if self.rng.random() < 0.2:
            return Node(f"a += {self.rng.choice(READERS[size]).format('$0')};", (element,))
        return Node(f"$0 = {WRITERS[size].format('$1')};", (element, values.value()))

    def shared_write(self, place: Place) -> Node:
        size = self.rng.choice(SIZES)
        store = f"shared{size}[tid] = {WRITERS[size].format('$0')};"
        return self.values(place).fill(self.rng.choice([store, store, "slots[tid] += $0;"]))

    def exchange(self, place: Place) -> Node:
        """Threads read each other's slots. No jump may skip the closing barrier."""
        write = self.shared_write(place)
        array = write.text.partition("[")[0]
        reader = self.rng.choice(READERS[int(array.removeprefix("shared").replace("slots", "32"))])
        reads = [(Agreement.NONE, reader.format(f"{array}[{index}]")) for index in NEIGHBORS]
        broadcast = (Agreement.BLOCK, reader.format(f"{array}[$0 % kBlock]"))
        inner = replace(place.inside(place.company), sharing=True, jumps=())
        inner = inner.knowing(*reads, broadcast)
        read = self.values(inner).fill(f"a += {self.rng.choice(reads)[1]};")
        text = "$0\n__syncthreads();\n$1\n$2\n__syncthreads();"
        return Node(text, (write, read, self.sequence(inner)))

    def warp_operation(self, place: Place) -> Node:
        rng, mask = self.rng, place.company.mask
        if rng.random() < 0.4:
            return self.values(place).fill(rng.choice(VOTES).format(mask=mask), depth=1)
        shuffle, source = rng.choice(list(SHUFFLES.items()))
        if mask == "~0u" and not self.uses_returns:
            text = f"{rng.choice('ac')} += {shuffle};"
        else:  # What comes from an absent lane is undefined.
            got, present = self.name("m"), self.name("m")
            text = f"{present} = __ballot_sync({mask}, 1);\n{got} = {shuffle};\n"
            text += f"a += {present} >> ({source}) & 1 ? {got} : 0;"
        width = rng.choice([32, 32, 16, 8, 2])
        text = text.format(mask=mask, width=width, step=rng.randrange(1, width))
        return self.values(place).fill(text, depth=1)

    def jump(self, place: Place) -> Node:
        allowed = [jump for jump in place.jumps if jump[1] in (ALONE, place.company)]
        if not allowed:
            return self.assignment(place)
        text, company = self.rng.choice(allowed)
        condition = self.values(place).condition(max(company.agreement, self.agreement()))
        return Node(f"if ($0) {text};", (condition,))

    def early_return(self, place: Place) -> Node:
        values = self.values(place)
        parts = (values.condition(self.agreement()), values.value(depth=1))
        return Node("if (($0) && $1 % 3 == 0) {\nresult[gid] = a + b + c;\nreturn;\n}", parts)

    def branch(self, place: Place) -> Node:
        agreement = self.agreement()
        inner = place.inside(place.company.after_branch(agreement))
        arms = [self.sequence(inner) for _ in range(self.rng.randint(1, 2))]
        text = "if ($0) {\n$1\n}" + " else {\n$2\n}" * (len(arms) - 1)
        return Node(text, (self.values(place).condition(agreement), *arms), Kind.GUARD)

    def masked_branch(self, place: Place) -> Node:
        """Each arm has warp operations among the lanes that take it."""
        taken, outer = self.name("m"), place.company.mask
        masks = [taken, f"({outer} & ~{taken})"]
        arms = [self.sequence(place.inside(Company(Agreement.WARP, mask))) for mask in masks]
        text = f"{taken} = __ballot_sync({outer}, $0);\n"
        text += f"if ({taken} >> lane & 1) {{\n$1\n}} else {{\n$2\n}}"
        return Node(text, (self.values(place).condition(Agreement.NONE), *arms))

    def switch(self, place: Place) -> Node:
        """Where a case falls through, threads arrive that took different ways."""
        agreement = self.agreement()
        inner = place.inside(place.company.after_branch(agreement), "break")
        labels = [*(f"case {n}" for n in self.rng.sample(range(5), 2)), "default"]
        text = "switch ($0 % 5) {\n"
        for part, label in enumerate(labels, 1):
            text += f"{label}:;\n${part}\n" + "break;\n" * (self.rng.random() < 0.7)
        cases = [self.sequence(inner) for _ in labels]
        return Node(text + "}", (self.values(place).value(agreement, 1), *cases))

    def loop(self, place: Place) -> Node:
        agreement = self.agreement()
        # Threads may also part in a loop whose bound they agree on, by a break or a continue.
        company = place.company.after_branch(agreement) if self.rng.random() < 0.7 else ALONE
        i = self.name("i")
        inner = self.counting(place.inside(company, "break", "continue"), i)
        forms = [
            f"for ({i} = 0; {i} < $0 % 5; ++{i}) {{\n$1\n}}",
            f"for ({i} = $0 % 6; {i} > 0; --{i}) {{\n$1\n}}",
            f"{i} = 0;\ndo {{\n$1\n}} while (++{i} < $0 % 4);",
            f"{i} = 0;\nwhile (++{i} < 5 && $0 % 4) {{\n$1\n}}",
        ]
        if company == ALONE:
            forms.append(
                f"for ({i} = tid; {i} < 2 * kBlock + $0 % 64; {i} += kBlock + 9) {{\n$1\n}}"
            )
        text = self.rng.choice(forms) + f"\nc += {i};" * (self.rng.random() < 0.5)
        if self.rng.random() < 0.6:
            text = text.replace("for (", "#pragma unroll 1\nfor (")
        return Node(text, (self.values(place).value(agreement, 1), self.sequence(inner)))

    def stepping_load(self, index: str, counter: str) -> str:
        size = self.rng.choice(SIZES)
        return self.rng.choice(READERS[size]).format(f"in{size}[{index.format(i=counter)}]")

    def counting(self, place: Place, counter: str) -> Place:
        """Lets a loop's body use its counter, and load along it."""
        agreement = place.company.agreement
        loads = [
            (min(agreement, level), self.stepping_load(index, counter))
            for index, level in STEPPING_INDICES.items()
        ]
        return place.knowing(*[(agreement, counter)] * 3, *loads)

    def accumulation(self, place: Place) -> Node:
        """The plain inner loop on which real kernels spend their time."""
        rng, i = self.rng, self.name("i")
        x, y = (self.stepping_load(index, i) for index in rng.sample(list(STEPPING_INDICES), 2))
        steps = [
            f"a += {x} * {y};",
            f"b += abs(int({x} & 255) - int({y} & 255));",
            f"c = max(c, {x} ^ {y});",
            f"real += float({x} & 63) * float({y} & 63);",
            f"if ({x} < {y}) ++c;",
        ]
        bound = rng.choice(["8", "sixteen", "q % 20", "$0 % 12"])
        text = f"for ({i} = 0; int({i}) < int({bound}); ++{i}) {rng.choice(steps)}"
        return self.values(place).fill(text, self.agreement(), depth=0)

    def grid_stride_loop(self, place: Place) -> Node:
        i, size = self.name("i"), self.rng.choice(SIZES)
        inner = self.counting(place.inside(ALONE, "break", "continue"), i)
        stride = "kBlock * gridDim.x * gridDim.y"
        text = f"for ({i} = gid; {i} < 2 * kGrid + q % 8; {i} += {stride}) {{\n$1\n"
        text += f"out{size}[8 * kThreads + {i}] = {WRITERS[size].format('$0')};\n}}"
        return Node(text, (self.values(inner).value(), self.sequence(inner)))

    def ragged_loop(self, place: Place) -> Node:
        """Threads loop for different times, but are together in the first two rounds."""
        i = self.name("i")
        sealed = replace(place, jumps=())
        parts = (
            self.values(place).value(depth=1),
            self.sequence(sealed.inside(place.company)),
            self.sequence(sealed.inside(ALONE)),
        )
        text = f"for ({i} = 0; {i} < 2 + $0 % 4; ++{i}) {{\nif ({i} < 2) {{\n$1\n}}\n$2\n}}"
        return Node(text, parts)

    def skip(self, place: Place) -> Node:
        label = self.name("past")
        inner = place.inside(place.company.after_branch(self.agreement()), f"goto {label}")
        return Node(f"$0\n$1\n{label}:;", (self.sequence(inner), self.sequence(inner)))

    def two_entry_loop(self, place: Place) -> Node:
        """Irreducible control flow."""
        agreement, values = self.agreement(), self.values(place)
        inner = place.inside(place.company.after_branch(agreement))
        i, top, middle = self.name("i"), self.name("top"), self.name("middle")
        text = f"{i} = 0;\nif ($0) goto {middle};\n{top}:;\n$1\n{middle}:;\n$2\n"
        text += f"if (++{i} < $3 % 4) goto {top};"
        halves = (self.sequence(inner), self.sequence(inner))
        return Node(text, (values.condition(agreement), *halves, values.value(agreement, 1)))


def generate(seed: int) -> Kernel:
    return Generator(seed).kernel()

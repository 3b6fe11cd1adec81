"""Times one workload on every contestant."""

import math
import tempfile
from dataclasses import dataclass

from .contestants import Contestant
from .programs import Failure, NotInstalled, Settings, execute, progress
from .results import HEDDLE, INTEL, PLAIN, POCL, Workload

TRIAL_SAMPLES = 1
SAMPLES = 4
# Of the entries that run one source, the fastest few in the first round go on, if they are close.
FINALISTS = 2
CLOSE = 1.3
# An OpenCL setting this much slower than the best so far is timed once.
HOPELESS = 2
# A runtime whose default is this much slower than an earlier one tries no other settings.
OUT_OF_REACH = 4
TIMEOUT_SECONDS = 120


@dataclass
class Entry:
    contestant: Contestant
    label: str
    settings: Settings
    ms: float = float("inf")


def take_turn(name: str, entry: Entry, common: Settings, workload: Workload) -> None:
    contestant = entry.contestant
    settings = common | entry.settings
    rivals = [ms for runtime in [INTEL, POCL] if (ms := workload.ms.get(runtime))]
    if contestant.source == "opencl.cpp" and rivals:
        if workload.ms.get(contestant.name, 0) > OUT_OF_REACH * min(rivals):
            return
        settings["BENCH_GIVE_UP_MS"] = str(math.ceil(HOPELESS * min(rivals)))
    try:
        output = execute([contestant.program(name)], settings, TIMEOUT_SECONDS)
    except NotInstalled:
        return
    except Failure as failure:
        if contestant.source != "opencl.cpp":
            raise
        progress(f"leaving out {contestant.name} ({entry.label}): {failure}")
        return

    entry.ms = output.figures["wall_ms"]
    if contestant.name == HEDDLE and HEDDLE not in workload.ms:
        workload.compile_ms = output.compile_ms
        workload.streamed_bytes = output.figures.get("bytes", 0)
        workload.record(PLAIN, output.figures["plain_ms"])
    elif contestant.name == HEDDLE:
        workload.later_compiles += len(output.compile_ms)
    workload.record(contestant.name, entry.ms, entry.label)


def finalists(entries: list[Entry]) -> list[Entry]:
    def goes_on(entry: Entry) -> bool:
        times = [
            other.ms for other in entries if other.contestant.source == entry.contestant.source
        ]
        is_close = entry.ms < CLOSE * min(times) and entry.ms in sorted(times)[:FINALISTS]
        return is_close or entry.contestant.name == HEDDLE

    return list(filter(goes_on, entries))


def measure(name: str, contestants: list[Contestant], rounds: int) -> Workload:
    """The entries take turns, so that a slow spell of the machine falls on all of them."""
    progress(f"timing {name}")
    entries = [Entry(c, *choice) for c in contestants for choice in c.settings_for(name).items()]
    workload = Workload()
    with tempfile.TemporaryDirectory() as scratch:
        common = {
            "BENCH_ANSWER": f"{scratch}/answer",
            "HEDDLE_CACHE_DIR": f"{scratch}/cache",
            "HEDDLE_LOG": "cache",
        }
        for samples in [TRIAL_SAMPLES] + [SAMPLES] * (rounds - 1):
            for entry in entries:
                take_turn(name, entry, common | {"BENCH_SAMPLES": str(samples)}, workload)
            entries = finalists(entries)
    progress("  " + ", ".join(f"{who} {ms:.3g} ms" for who, ms in workload.ms.items()))
    return workload

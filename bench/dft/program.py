"""Runs heddle-dft and measures its errors, for the benchmark and the tests."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MOLECULES = Path(__file__).resolve().parents[2] / "apps/dft/molecules"
ANGSTROMS_PER_BOHR = 0.52917721092

Result = dict[str, Any]
Atoms = list[tuple[str, list[float]]]  # In bohr.


def read_atoms(name: str) -> Atoms:
    rows = map(str.split, (MOLECULES / f"{name}.xyz").read_text().splitlines()[2:])
    return [(row[0], [float(word) / ANGSTROMS_PER_BOHR for word in row[1:]]) for row in rows]


def format_xyz(atoms: Atoms) -> str:
    rows = (" ".join([name, *(repr(x * ANGSTROMS_PER_BOHR) for x in at)]) for name, at in atoms)
    return "\n".join([str(len(atoms)), "", *rows, ""])


def moved(atoms: Atoms, shift: list[float], only: int | None = None) -> Atoms:
    return [
        (name, [x + dx for x, dx in zip(at, shift, strict=True)] if only in (None, i) else at)
        for i, (name, at) in enumerate(atoms)
    ]


def references() -> dict[str, list[float]]:
    """The energy and then the eigenvalues of each molecule."""
    rows = map(str.split, (MOLECULES / "references.txt").read_text().splitlines())
    return {row[0]: [float(word) for word in row[1:]] for row in rows if row[0] != "#"}


@dataclass
class Program:
    path: Path

    def solve(self, atoms: Atoms, *options: str | Path) -> Result:
        """The JSON, with the whole process's `wall_seconds` and `peak_bytes` added."""
        with tempfile.TemporaryDirectory() as folder:
            molecule, report = Path(folder, "in.xyz"), Path(folder, "out.json")
            molecule.write_text(format_xyz(atoms))
            start = time.perf_counter()
            with subprocess.Popen([self.path, molecule, "-q", "--json", report, *options]) as child:
                _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            if status != 0:
                raise RuntimeError(f"heddle-dft failed with the options {options}")
            result: Result = json.loads(report.read_text())
        return result | {"wall_seconds": seconds, "peak_bytes": 1024 * usage.ru_maxrss}

    def errors(self, name: str, *options: str) -> tuple[float, float, Result]:
        """Against the reference: that of the energy, and the largest of an eigenvalue."""
        energy, *levels = references()[name]
        bromine = MOLECULES / "bromine.gth"
        result = self.solve(read_atoms(name), "--pseudopotentials", bromine, *options)
        gaps = [abs(a - b) for a, b in zip(result["eigenvalues"], levels, strict=True)]
        return result["energy"] - energy, max(gaps), result

    def ripple(self, name: str, shares: list[float]) -> float:
        """The range of the energy as the molecule moves by shares of a cell's diagonal."""
        atoms = read_atoms(name)
        first = self.solve(atoms)
        step = first["grid"]["spacing"]
        others = [self.solve(moved(atoms, [share * step] * 3)) for share in shares]
        energies: list[float] = [result["energy"] for result in [first, *others]]
        return max(energies) - min(energies)

    def force_pair(
        self, atoms: Atoms, atom: int, axis: int, *options: str | Path
    ) -> tuple[float, float]:
        """A force, and the same from energies by differences of fourth order."""
        step = 0.012
        options += ("--tolerance", "1e-9")

        def energy(steps: int) -> float:
            shift = [steps * step * (axis == other) for other in range(3)]
            return float(self.solve(moved(atoms, shift, atom), *options)["free_energy"])

        slope = (8 * (energy(1) - energy(-1)) - (energy(2) - energy(-2))) / (12 * step)
        return self.solve(atoms, *options)["forces"][atom][axis], -slope


def poisson_study(program: Path) -> list[Result]:
    lines = subprocess.run([program], check=True, capture_output=True, text=True).stdout
    return [json.loads(line) for line in lines.splitlines()]

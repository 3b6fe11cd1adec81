"""Solves an XYZ file with GPAW's finite differences, and prints a line of JSON.

The arguments are the file, the points along each axis, and the box's edge in bohr. Only the energy
has to converge, to 1e-5 hartree. The time leaves out Python's start and its imports.
"""

import importlib
import json
import math
import sys
import time


def main() -> None:
    gpaw, mpi, ase_io, units = map(
        importlib.import_module, ["gpaw", "gpaw.mpi", "ase.io", "ase.units"]
    )
    atoms = ase_io.read(sys.argv[1])
    atoms.cell = [float(sys.argv[3]) * units.Bohr] * 3
    atoms.center()
    electrons = sum(number if number <= 2 else number - 2 for number in atoms.numbers)
    start = time.perf_counter()
    atoms.calc = gpaw.GPAW(
        mode="fd",
        xc="LDA",
        setups="hgh",
        gpts=[int(sys.argv[2])] * 3,
        nbands=electrons // 2,
        convergence={
            "energy": 1e-5 * units.Hartree / electrons,
            "density": math.inf,
            "eigenstates": math.inf,
        },
        txt=None,
    )
    energy = atoms.get_potential_energy() / units.Hartree
    seconds = time.perf_counter() - start
    if mpi.world.rank == 0:
        print(json.dumps({"version": gpaw.__version__, "energy": energy, "seconds": seconds}))


if __name__ == "__main__":
    main()

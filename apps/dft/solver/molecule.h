// The problem to solve.
#pragma once

#include <map>
#include <vector>

#include "dft/input/pseudopotential.h"
#include "dft/input/xyz.h"

namespace dft {

struct Molecule {
  std::vector<Atom> atoms;
  std::map<int, Pseudopotential> species;  ///< By atomic number.
  double charge = 0;

  int size() const { return atoms.size(); }
  const Pseudopotential& pseudopotential(int atom) const { return species.at(atoms[atom].element); }

  std::vector<Vector> positions() const {
    std::vector<Vector> result;
    result.reserve(atoms.size());
    for (const Atom& atom : atoms) result.push_back(atom.position);
    return result;
  }

  double electrons() const {
    double count = -charge;
    for (int atom = 0; atom < size(); ++atom) count += pseudopotential(atom).ion_charge();
    return count;
  }
};

}  // namespace dft

#include "dft/solver/electrons.h"

#include <numeric>

#include "dft/device/kinetic.h"

namespace dft {
namespace {

void require_independent(const Matrix& states, int count) {
  if (states.columns() < count) {
    throw app::Error("the orbitals have become dependent; the grid may be too small or too coarse");
  }
}

}  // namespace

Electrons::Electrons(const Grid& grid, int count)
    : grid(grid), orbitals(grid, count, kOrbitalGuardPlanes), spare(make_fields()), algebra(grid) {}

Fields Electrons::make_fields() const { return {grid, count(), kOrbitalGuardPlanes}; }

void Electrons::rotate(Fields& fields, FieldSpan more, const Matrix& weights) {
  algebra.combine(spare, {fields, more}, weights);
  std::swap(fields, spare);
}

void Electrons::orthonormalize() {
  Matrix weights = gram_schmidt(algebra.measure(orbitals, orbitals).overlaps);
  require_independent(weights, count());
  rotate(orbitals, {}, weights);
}

Matrix Electrons::find_lowest_states(const SubspaceMatrices& matrices) {
  auto [values, vectors] = rayleigh_ritz(matrices.elements, matrices.overlaps);
  require_independent(vectors, count());
  eigenvalues.assign(values.begin(), values.begin() + count());
  return vectors.resized(vectors.rows(), count());
}

double Electrons::band_energy() const {
  return std::inner_product(eigenvalues.begin(), eigenvalues.end(), filling.occupations.begin(),
                            0.0);
}

}  // namespace dft

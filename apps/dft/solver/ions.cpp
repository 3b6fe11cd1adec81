#include "dft/solver/ions.h"

#include <algorithm>
#include <numbers>

#include "dft/solver/atomic_functions.h"

namespace dft {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

/// The ions' charges are about as wide as the valence density, and always smooth on the grid.
constexpr double kChargeWidth = 0.7, kLeastChargeSteps = 2.01;

// The local potential is laid on the grid only once, so it can afford a sharp filter's long tails.
constexpr Filter kLocalFilter = {.cutoff = 1, .window = 8};
constexpr Filter kProjectorFilter = {.cutoff = 1.1f, .window = 4};

/// Half of the Gauss-Legendre rule of six points on [-1, 1]: nodes and weights.
constexpr std::pair<double, double> kQuadrature[] = {{0.2386191860831969, 0.4679139345726910},
                                                     {0.6612093864662645, 0.3607615730481386},
                                                     {0.9324695142031521, 0.1713244923791704}};

/// The potential of a Gaussian charge of one width, less that of another. It is an integral of
/// Gaussians over the widths between the two, here taken over their logarithm.
void add_screened_coulomb(AtomicFunctions& wells, int atom, double charge, double inner,
                          double outer) {
  double half_range = std::log(outer / inner) / 2;
  for (auto [node, weight] : kQuadrature) {
    for (double side : {-1, 1}) {
      double width = inner * std::exp((1 + side * node) * half_range);
      wells.add(atom, width, kOne, -charge * std::sqrt(2 / pi) * weight * half_range / width);
    }
  }
}

/// The sum over Gaussians and fields of weights times slopes, for each atom, added to its force.
void add_pull(std::vector<Vector>& forces, GaussianSet& set, FieldSpan fields,
              const Matrix& weights) {
  for (int axis = 0; axis < 3; ++axis) {
    Matrix slopes = set.project_slopes(fields, axis);
    for (int i = 0; i < slopes.rows(); ++i) {
      for (int j = 0; j < slopes.columns(); ++j) {
        forces[set.gaussians()[i].atom][axis] += weights(i, j) * slopes(i, j);
      }
    }
  }
}

}  // namespace

Ions::Ions(const Molecule& molecule, const Grid& grid)
    : grid_(grid),
      charge_width_(std::max(kChargeWidth, kLeastChargeSteps * grid.spacing)),
      fields_(grid, 2) {
  place_local_parts(molecule);
  place_projectors(molecule);
  sum_pairs(molecule);
}

void Ions::place_local_parts(const Molecule& molecule) {
  AtomicFunctions charges, wells;
  for (int atom = 0; atom < molecule.size(); ++atom) {
    const Pseudopotential& potential = molecule.pseudopotential(atom);
    double charge = potential.ion_charge();
    charges.add(atom, charge_width_, kOne,
                charge / std::pow(2 * pi * charge_width_ * charge_width_, 1.5));
    add_screened_coulomb(wells, atom, charge, potential.local_radius, charge_width_);
    for (int k = 0; double coefficient : potential.local_coefficients) {
      wells.add(atom, potential.local_radius, times_radius_squared(kOne, k++), coefficient);
    }
  }
  charges_ = GaussianSet(grid_, molecule.positions(), charges.gaussians(), kLocalFilter);
  wells_ = GaussianSet(grid_, molecule.positions(), wells.gaussians(), kLocalFilter);
  charge_weights_ = charges.total();
  well_weights_ = wells.total();
  charges_.spread(fields_.span().only(kCharge), charge_weights_);
  wells_.spread(fields_.span().only(kShortRange), well_weights_);
}

void Ions::place_projectors(const Molecule& molecule) {
  AtomicFunctions projectors;
  Matrix strengths;
  for (int atom = 0; atom < molecule.size(); ++atom) {
    for (int l = 0; const auto& [radius, coupling] : molecule.pseudopotential(atom).channels) {
      for (const Polynomial& harmonic : solid_harmonics(l++)) {
        int first = projectors.size(), end = first + coupling.rows();
        strengths = strengths.resized(end, end);
        for (int i = 0; i < coupling.rows(); ++i) {
          Polynomial shape = times_radius_squared(harmonic, i);
          projectors.add(atom, radius, shape, normalization(shape, radius));
          for (int j = 0; j < coupling.rows(); ++j)
            strengths(first + i, first + j) = coupling(i, j);
        }
      }
    }
  }
  projectors_ = GaussianSet(grid_, molecule.positions(), projectors.gaussians(), kProjectorFilter);
  Matrix weights = projectors.weights();
  coupling_ = grid_.cell_volume() * (weights * strengths * weights.transposed());
  projectors_.set_coupling(coupling_);
}

void Ions::sum_pairs(const Molecule& molecule) {
  pair_forces_.resize(molecule.size());
  for (int a = 0; a < molecule.size(); ++a) {
    double charge = molecule.pseudopotential(a).ion_charge();
    gaussian_repulsion_ += charge * charge * inv_sqrtpi / (2 * charge_width_);
    for (int b = 0; b < a; ++b) {
      const Vector &here = molecule.atoms[a].position, &there = molecule.atoms[b].position;
      double separation = distance(here, there), scaled = separation / (2 * charge_width_);
      double energy = charge * molecule.pseudopotential(b).ion_charge() / separation;
      repulsion_ += energy;
      gaussian_repulsion_ += energy * std::erf(scaled);
      // The grid accounts for the force between the Gaussians.
      double rest = std::erfc(scaled) + 2 * inv_sqrtpi * scaled * std::exp(-scaled * scaled);
      for (int axis = 0; axis < 3; ++axis) {
        double force = energy * rest * (here[axis] - there[axis]) / (separation * separation);
        pair_forces_[a][axis] += force;
        pair_forces_[b][axis] -= force;
      }
    }
  }
}

double Ions::nonlocal_energy(FieldSpan orbitals, std::span<const double> occupations) {
  Matrix projections = projectors_.project(orbitals);
  Matrix elements = projections.transposed() * coupling_ * projections;
  double energy = 0;
  for (int i = 0; i < orbitals.count; ++i) energy += occupations[i] * elements(i, i);
  return energy;
}

double Ions::energy_in(FieldSpan potential) {
  return grid_.cell_volume() * (charge_weights_.transposed() * charges_.project(potential))(0, 0);
}

std::vector<Vector> Ions::forces(FieldSpan density, FieldSpan electrostatic, FieldSpan orbitals,
                                 std::span<const double> occupations) {
  std::vector<Vector> forces = pair_forces_;
  add_pull(forces, wells_, density, grid_.cell_volume() * well_weights_);
  add_pull(forces, charges_, electrostatic, -grid_.cell_volume() * charge_weights_);
  add_pull(forces, projectors_, orbitals,
           2 * coupling_ * projectors_.project(orbitals) * Matrix::diagonal(occupations));
  return forces;
}

}  // namespace dft

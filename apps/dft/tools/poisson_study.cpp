// Solves Poisson's equation for Gaussian charges on finer and finer grids, and prints a line of
// JSON for each grid: the errors against the exact potential, and the cycles that it takes.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <numbers>

#include "dft/device/poisson.h"

namespace dft {
namespace {

constexpr double kBoxLength = 12;
/// Errors count only this far from the walls, where a molecule would be.
constexpr double kMargin = 3;
constexpr int kEnoughCycles = 12;
constexpr double kReduction = 1e-5;

struct Charge {
  double amount, width;
  Vector center;

  double density(double r) const {
    return amount * std::exp(-r * r / (2 * width * width)) /
           std::pow(2 * std::numbers::pi * width * width, 1.5);
  }
  double potential(double r) const {
    return amount * std::erf(r / (std::numbers::sqrt2 * width)) / r;
  }
};

Vector position_of(const Grid& grid, int index) {
  int side = grid.points[0];
  int x = index % side, y = index / side % side, z = index / grid.plane_size();
  return {x * grid.spacing, y * grid.spacing, z * grid.spacing};
}

/// Zero on the walls, as fields are.
std::vector<float> sample(const Grid& grid, const std::vector<Charge>& charges,
                          double (Charge::*profile)(double) const) {
  std::vector<float> values(grid.size());
  for (int i = 0; i < grid.size(); ++i) {
    Vector point = position_of(grid, i);
    if (std::ranges::min(point) == 0) continue;
    double sum = 0;
    for (const Charge& charge : charges) {
      sum += (charge.*profile)(std::max(distance(point, charge.center), 1e-9));
    }
    values[i] = sum;
  }
  return values;
}

double largest_error(const Grid& grid, const PoissonSolver& solver,
                     const std::vector<float>& truth) {
  std::vector<float> potential = solver.potential().download(0);
  double largest = 0;
  for (int i = 0; i < grid.size(); ++i) {
    double error = std::abs(potential[i] - truth[i]);
    if (std::isnan(error)) throw app::Error("the potential is not a number");
    if (error > largest && grid.clearance(position_of(grid, i)) >= kMargin) largest = error;
  }
  return largest;
}

struct Outcome {
  double error;                 ///< Of the converged solution.
  double full_multigrid_error;  ///< After one pass.
  int cycles;                   ///< From zero to within `kReduction` of the converged solution.
};

Outcome study(const Grid& grid, const std::vector<Charge>& charges) {
  Hierarchy hierarchy = make_hierarchy(grid);
  Fields density(grid, 1);
  density.upload(0, sample(grid, charges, &Charge::density));
  std::vector<float> exact = sample(grid, charges, &Charge::potential);

  PoissonSolver solver(hierarchy);
  solver.set_charge(density[0]);
  solver.solve_from_scratch();
  Outcome outcome{.full_multigrid_error = largest_error(grid, solver, exact)};
  for (int cycle = 0; cycle < kEnoughCycles; ++cycle) solver.cycle();
  std::vector<float> converged = solver.potential().download(0);
  outcome.error = largest_error(grid, solver, exact);

  PoissonSolver from_zero(hierarchy);
  from_zero.set_charge(density[0]);
  auto remaining = [&] { return largest_error(grid, from_zero, converged); };
  for (double goal = kReduction * remaining(); remaining() > goal && outcome.cycles < kEnoughCycles;
       ++outcome.cycles) {
    from_zero.cycle();
  }
  return outcome;
}

}  // namespace
}  // namespace dft

int main() try {
  using dft::Charge;
  // No field of the first reaches the walls, so its error is the stencil's alone.
  const std::vector<Charge> screened = {{1, 0.33, {6, 6, 6}}, {-1, 0.5, {6, 6, 6}}};
  const std::vector<Charge> polar_ion = {{2, 0.8, {6.3, 5.1, 7}}, {-1, 0.8, {5.2, 6.9, 5.4}}};
  for (int side : {48, 64, 96, 128}) {
    dft::Grid grid{{side, side, side}, dft::kBoxLength / side};
    dft::Outcome inner = study(grid, screened), open = study(grid, polar_ion);
    fmt::print(R"({{"points": {}, "error": {:.3e}, "full_multigrid_error": {:.3e}, "cycles": {}, )"
               R"("open_error": {:.3e}, "open_cycles": {}}})"
               "\n",
               side, inner.error, inner.full_multigrid_error, inner.cycles, open.error,
               open.cycles);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}

// The Coulombic potential of point charges on a plane of grid points, by direct summation.
#pragma once

#include "../harness/harness.h"

constexpr int kSide = 256;
constexpr int kAtoms = 4000;
constexpr int kBlockSide = 16;
constexpr float kSpacing = 0.1f;

struct Atom {
  float x, y, z, charge;
};

struct Problem {
  static constexpr double kTolerance = 1e-4;

  std::vector<Atom> atoms;

  Problem() {
    const auto r = bench::random_values<float>(3 * kAtoms, 0.5, kSide * kSpacing, 1);
    const auto q = bench::random_values<float>(kAtoms, -1, 1, 2);
    for (int i = 0; i < kAtoms; ++i) atoms.push_back({r[3 * i], r[3 * i + 1], r[3 * i + 2], q[i]});
  }

  /// On the plane z = 0.
  std::vector<float> solve() const {
    std::vector<float> potential(kSide * kSide);
    for (int row = 0; row < kSide; ++row) {
      for (int column = 0; column < kSide; ++column) {
        float sum = 0;
        for (const Atom& atom : atoms) {
          const float dx = kSpacing * column - atom.x, dy = kSpacing * row - atom.y;
          sum += atom.charge / std::sqrt(dx * dx + dy * dy + atom.z * atom.z);
        }
        potential[row * kSide + column] = sum;
      }
    }
    return potential;
  }
};

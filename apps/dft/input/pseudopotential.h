// Separable Gaussian pseudopotentials: Goedecker, Teter and Hutter (1996), and Hartwigsen,
// Goedecker and Hutter (1998).
#pragma once

#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dft/matrix.h"

namespace dft {

inline constexpr int kHighestAngularMomentum = 3;

struct Pseudopotential {
  /// The projectors of one angular momentum.
  struct Channel {
    double radius = 0;
    Matrix coupling;
  };

  std::string name;
  std::vector<int> electrons;  ///< In the neutral atom, for each angular momentum.
  double local_radius = 0;
  std::vector<double> local_coefficients;
  std::vector<Channel> channels;

  int ion_charge() const { return std::reduce(electrons.begin(), electrons.end()); }
};

/// Text in the format of CP2K's GTH_POTENTIALS.
struct PseudopotentialFile {
  /// Those for H, C, N and O.
  static PseudopotentialFile built_in();

  /// Fails unless the text has entries, and one for each of the names.
  void check(const std::vector<std::string>& names) const;

  /// Of several entries for the element, it takes one with a name in `preferred`, or else the one
  /// named GTH-PADE or GTH-LDA, or else the only one whose name starts so.
  std::optional<Pseudopotential> find(int element, const std::vector<std::string>& preferred) const;

  std::string name, text;
};

/// Whether a pseudopotential's name says that it was made for the local density approximation.
bool is_named_for_lda(std::string_view name);

}  // namespace dft

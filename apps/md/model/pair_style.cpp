#include "md/model/pair_style.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "md/model/failure.h"

namespace md {
namespace {

double mix_lengths(PairStyle::Mixing mixing, double a, double b) {
  if (mixing == PairStyle::Mixing::Geometric) return std::sqrt(a * b);
  if (mixing == PairStyle::Mixing::Arithmetic) return (a + b) / 2;
  return std::pow((std::pow(a, 6) + std::pow(b, 6)) / 2, 1.0 / 6);
}

}  // namespace

void PairStyle::set(int a, int b, PairCoefficients coefficients) {
  if (coefficients.sigma < 0 || coefficients.cutoff < 0)
    fail("sigma and cutoff cannot be negative");
  given[std::minmax(a, b)] = coefficients;
}

PairCoefficients PairStyle::between(int a, int b) const {
  if (auto found = given.find(std::minmax(a, b)); found != given.end()) return found->second;
  if (a == b) fail("pair_coeff {0} {0} is not set", a + 1);
  const PairCoefficients first = between(a, a), second = between(b, b);
  double epsilon = std::sqrt(first.epsilon * second.epsilon);
  if (mixing == Mixing::SixthPower && first.sigma + second.sigma > 0) {
    epsilon *= 2 * std::pow(first.sigma * second.sigma, 3) /
               (std::pow(first.sigma, 6) + std::pow(second.sigma, 6));
  }
  if (std::isnan(epsilon))
    fail("types {} and {} cannot be mixed: an epsilon is negative", a + 1, b + 1);
  return {epsilon, mix_lengths(mixing, first.sigma, second.sigma),
          mix_lengths(mixing, first.cutoff, second.cutoff)};
}

double PairStyle::longest_cutoff(int types) const {
  double longest = 0;
  for (int a = 0; a < types; ++a) {
    for (int b = a; b < types; ++b) longest = std::max(longest, between(a, b).cutoff);
  }
  return longest;
}

double PairStyle::energy_shift(const PairCoefficients& pair) const {
  if (!shifts || pair.cutoff == 0) return 0;
  const double sixth = std::pow(pair.sigma / pair.cutoff, 6);
  return 4 * pair.epsilon * sixth * (sixth - 1);
}

TailCorrection PairStyle::tail_correction(std::span<const size_t> atoms_of_type) const {
  TailCorrection tail;
  if (!corrects_tail) return tail;
  for (size_t a = 0; a < atoms_of_type.size(); ++a) {
    for (size_t b = 0; b < atoms_of_type.size(); ++b) {
      const PairCoefficients pair = between(a, b);
      if (pair.cutoff == 0) continue;
      const double sixth = std::pow(pair.sigma / pair.cutoff, 6);
      const double scale = 8 * std::numbers::pi / 9 * atoms_of_type[a] * atoms_of_type[b] *
                           pair.epsilon * sixth * std::pow(pair.cutoff, 3);
      tail.energy += scale * (sixth - 3);
      tail.virial += scale * (4 * sixth - 6);
    }
  }
  return tail;
}

}  // namespace md

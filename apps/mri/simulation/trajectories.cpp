#include "mri/simulation/trajectories.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mri {
namespace {

using std::numbers::pi;
constexpr double kGoldenAngle = 2 * pi / (std::numbers::phi * std::numbers::phi);

}  // namespace

std::vector<Frequency> radial_trajectory(Extent size, int readout, int shots) {
  std::vector<Frequency> points;
  for (int shot = 0; shot < shots; ++shot) {
    double angle = size.is_3d() ? kGoldenAngle * shot : pi * shot / shots;
    double height = size.is_3d() ? (shot + 0.5) / shots : 0;
    double width = std::sqrt(1 - height * height);
    for (int n = 0; n < readout; ++n) {
      double along = (n + 0.5) / readout - 0.5;
      points.push_back({float(along * size.x * width * std::cos(angle)),
                        float(along * size.y * width * std::sin(angle)),
                        float(along * size.z * height)});
    }
  }
  return points;
}

std::vector<Frequency> spiral_trajectory(Extent size, int readout, int shots) {
  // The radius grows as the square of the angle, so this puts samples about a cycle apart.
  double turns = 3 * readout / (pi * std::max(size.x, size.y));
  std::vector<Frequency> points;
  for (int plane = 0; plane < size.z; ++plane) {
    int kz = plane - size.z / 2;
    auto shots_below = [&](long limit) { return int(limit * shots / size.z); };
    int arms = shots_below(plane + 1) - shots_below(plane);
    for (int arm = 0; arm < arms; ++arm) {
      for (int n = 0; n < readout; ++n) {
        double along = double(n) / readout;
        double angle = 2 * pi * (turns * std::sqrt(along) + double(arm) / arms) + kGoldenAngle * kz;
        points.push_back({float(0.5 * along * size.x * std::cos(angle)),
                          float(0.5 * along * size.y * std::sin(angle)), float(kz)});
      }
    }
  }
  return points;
}

}  // namespace mri

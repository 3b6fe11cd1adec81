#include "mri/io/q_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/hash.h"

namespace mri {
namespace {

constexpr const char* kFingerprintSection = "Trajectory";

std::string fingerprint(std::span<const Frequency> points) {
  return fmt::format("{:016x}", app::fnv1a(points));
}

Shape shape_of_q(Extent size) { return Shape({2 * size.x, 2 * size.y, size.z}); }

/// Calls `visit(offset in the quadrant, offset in the file)` for each row.
template <class Visit>
void for_each_row(int quadrant, Extent size, Visit visit) {
  int2 lag = first_lag(quadrant, size);
  for (size_t z = 0; z < size_t(size.z); ++z) {
    for (int y = 0; y < size.y; ++y) {
      size_t row = z * 2 * size.y + y + size.y + lag.y;
      visit((z * size.y + y) * size.x, row * 2 * size.x + size.x + lag.x);
    }
  }
}

}  // namespace

size_t q_file_bytes(Extent size) { return (kQuadrants + 1) * size.count() * sizeof(Complex); }

void compute_and_save_q(Encoding& encoding, std::span<const Frequency> points,
                        const std::filesystem::path& name) {
  Extent size = encoding.size();
  std::vector<Complex> whole(kQuadrants * size.count()), part(size.count());
  encoding.compute_q([&](int quadrant, Complex* lags) {
    app::check(cudaMemcpy(part.data(), lags, std::span(part).size_bytes(), cudaMemcpyDeviceToHost));
    for_each_row(quadrant, size,
                 [&](size_t own, size_t saved) { std::copy_n(&part[own], size.x, &whole[saved]); });
  });
  write_cfl(name, shape_of_q(size), whole, {{kFingerprintSection, fingerprint(points)}});
}

void load_q(Encoding& encoding, std::span<const Frequency> points, const CflReader& file) {
  Extent size = encoding.size();
  if (file.shape() != shape_of_q(size)) {
    file.fail(fmt::format("it is {}, but Q for an image of {} is {}", file.shape().text(),
                          Shape(size).text(), shape_of_q(size).text()));
  }
  if (file.section(kFingerprintSection) != fingerprint(points)) {
    file.fail("--save-q did not write it for this trajectory");
  }
  std::vector<Complex> whole = file.read(0), part(size.count());
  encoding.load_q([&](int quadrant, Complex* lags) {
    for_each_row(quadrant, size,
                 [&](size_t own, size_t saved) { std::copy_n(&whole[saved], size.x, &part[own]); });
    app::check(cudaMemcpy(lags, part.data(), std::span(part).size_bytes(), cudaMemcpyHostToDevice));
  });
}

}  // namespace mri

// From a request to its files. The ranks take a frame each, in rounds, and the first collects them.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "common/device.h"
#include "common/files.h"
#include "mri/commands/frame_worker.h"
#include "mri/io/images.h"

namespace mri {
namespace {

namespace fs = std::filesystem;

void check_outputs(const Request& request, const Inputs& inputs) {
  app::FileRoles files;
  for (const fs::path& name : {request.kspace, request.trajectory, request.maps,
                               request.density_weights, request.reference, request.load_q}) {
    if (!name.empty()) files.add_input(cfl_file(name));
  }
  for (const fs::path& name : request.outputs) {
    require_room(name, inputs.frames());
    for (const fs::path& file : files_of(name)) files.add_output(file);
  }
  if (!request.save_q.empty()) files.add_output(cfl_file(request.save_q));
}

/// Reads this rank's share of a series once, so that a bad frame is found before any work.
void check_frames(const Request& request, const Inputs& inputs, const Ranks& ranks) {
  if (inputs.frames() == 1) return;
  bool shares_q = !request.save_q.empty() || !request.load_q.empty();
  std::vector<Frequency> first_points = inputs.read(0).points;
  for (size_t frame = ranks.rank(); frame < inputs.frames(); frame += ranks.size()) {
    if (inputs.read(frame).points == first_points || !shares_q) continue;
    throw app::Error(fmt::format("{}: frame {} has a trajectory of its own, so no one Q serves all",
                                 inputs.scan().trajectory_name, frame));
  }
}

void describe(const Inputs& inputs, const Ranks& ranks) {
  auto counted = [](size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  fmt::print(stderr, "{} voxels from {} samples, {} and {}, on {}{}\n", Shape(inputs.size()).text(),
             inputs.most_samples(), counted(inputs.coils(), "coil"),
             counted(inputs.frames(), "frame"), app::device_name(),
             ranks.size() > 1 ? fmt::format(" in each of {} ranks", ranks.size()) : "");
}

Images blank_images(const Request& request, const Inputs& inputs) {
  Images images{inputs.scan().shape.with_frame(inputs.kept_size()), {}, request.voxel_size};
  if (const auto& view = inputs.scan().field_of_view; view && !images.voxel_size) {
    std::array<float, 3>& voxel = images.voxel_size.emplace();
    for (int axis = 0; axis < 3; ++axis) voxel[axis] = (*view)[axis] / float(inputs.size()[axis]);
  }
  return images;
}

std::vector<Complex> crop(std::vector<Complex> image, Extent size, Extent kept) {
  if (size == kept) return image;
  auto margin = [&](int axis) { return size_t(size[axis] / 2 - kept[axis] / 2); };
  std::vector<Complex> part;
  for (size_t z = margin(2); z < margin(2) + kept.z; ++z) {
    for (size_t y = margin(1); y < margin(1) + kept.y; ++y) {
      const Complex* row = &image[(z * size.y + y) * size.x + margin(0)];
      part.insert(part.end(), row, row + kept.x);
    }
  }
  return part;
}

/// Maps multiply the samples once, and twice more in an iteration. If that underflows, the image
/// would be zero or noise.
bool would_underflow(const Request& request, const FrameInputs& inputs) {
  constexpr double kLeastPeak = 1e-36;
  if (inputs.maps.empty()) return false;
  auto peak_of = [](const std::vector<Complex>& values) -> double {
    float peak = 0;
    for (Complex value : values) peak = std::max({peak, std::abs(value.re), std::abs(value.im)});
    return peak;
  };
  double map = peak_of(inputs.maps), peak = map * peak_of(inputs.samples);
  if (request.method == Method::kIterative)
    peak *= std::min(map * map + request.solver.lambda, 1.0);
  return peak > 0 && peak < kLeastPeak;
}

std::vector<Complex> make_frame(const Request& request, const Inputs& inputs, FrameWorker& worker,
                                size_t frame) {
  std::string label = inputs.frames() > 1 ? fmt::format("frame {}: ", frame) : "";
  FrameInputs data = inputs.read(frame);
  if (would_underflow(request, data)) {
    throw app::Error(fmt::format(
        "{}: {}the maps times the samples underflow single precision: scale the maps to about 1",
        cfl_file(request.maps).string(), label));
  }
  double residual = 0;
  std::vector<Complex> image = worker.run(frame, std::move(data), [&](const Progress& progress) {
    residual = progress.residual;
    if (request.quiet) return;
    fmt::print(stderr, "{}iteration {} of {}, residual {:.2e}\n", label, progress.iteration,
               request.solver.iterations, progress.residual);
  });
  // A step that overflows is not taken, so at first only the residual shows it.
  if (!std::isfinite(residual) || !std::ranges::all_of(image, is_finite)) {
    throw app::Error(fmt::format("{}: {}the image overflowed single precision: scale the data down",
                                 inputs.scan().name, label));
  }
  return crop(std::move(image), inputs.size(), inputs.kept_size());
}

Images make_series(const Request& request, const Inputs& inputs, const Ranks& ranks) {
  Images images = blank_images(request, inputs);
  size_t frames = inputs.frames(), voxels = images.shape.frame_size();
  std::optional<FrameWorker> worker;
  for (size_t first = 0; first < frames; first += ranks.size()) {
    int busy = int(std::min<size_t>(ranks.size(), frames - first));
    std::vector<Complex> image;
    ranks.together([&] {
      if (ranks.rank() >= busy) return;
      if (!worker) worker.emplace(request, inputs);
      image = make_frame(request, inputs, *worker, first + ranks.rank());
      // On a CPU, the results can then have its memory.
      if (first + ranks.size() >= frames) worker.reset();
      if (ranks.is_root()) images.voxels.resize(frames * voxels);
    });
    ranks.gather(image, busy, ranks.is_root() ? &images.voxels[first * voxels] : nullptr);
  }
  return images;
}

Inputs open_and_check(const Request& request, const Ranks& ranks) {
  Inputs inputs(request);
  if (ranks.is_root()) check_outputs(request, inputs);
  ranks.choose_device();
  MemoryNeed need = FrameWorker::memory_needed(request, inputs);
  // Only the first rank holds the results.
  need.host += double(inputs.frames()) * double(inputs.kept_size().count()) *
               (sizeof(Complex) + sizeof(float)) / ranks.size_on_host();
  require_memory(inputs.scan().name, need, ranks.size_on_host());
  check_frames(request, inputs, ranks);
  return inputs;
}

}  // namespace

void reconstruct(const Request& request, const Ranks& ranks) {
  auto start = std::chrono::steady_clock::now();
  bool speaks = ranks.is_root() && !request.quiet;
  std::unique_ptr<Inputs> inputs;
  ranks.together([&] { inputs = std::make_unique<Inputs>(open_and_check(request, ranks)); });
  if (speaks) describe(*inputs, ranks);
  Images images = make_series(request, *inputs, ranks);
  ranks.together([&] {
    if (!ranks.is_root()) return;
    for (const fs::path& name : request.outputs) write_images(name, images);
  });
  if (!speaks) return;
  std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  fmt::print(stderr, "wrote {} after {:.2f} s\n", files_of(request.outputs[0])[0].string(),
             taken.count());
}

}  // namespace mri

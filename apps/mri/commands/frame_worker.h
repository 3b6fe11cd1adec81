// Makes the image of one frame after another, and keeps what depends only on the trajectory.
#pragma once

#include "mri/commands/inputs.h"
#include "mri/commands/limits.h"

namespace mri {

class FrameWorker {
 public:
  /// `request` must outlive it.
  FrameWorker(const Request& request, const Inputs& inputs);

  static MemoryNeed memory_needed(const Request& request, const Inputs& inputs);

  /// Saves Q with frame 0, if that was asked for.
  std::vector<Complex> run(size_t frame, FrameInputs inputs, const Solver::Report& report);

 private:
  void upload(FrameInputs inputs);
  void prepare_q(Encoding& encoding, size_t frame);
  const float* density_weights();
  void run_fft(const FrameInputs& inputs);
  void run_encoding(Encoding& encoding, size_t frame, const Solver::Report& report);

  const Request& request_;
  Extent size_;
  int coils_;
  std::optional<Encoding> encoding_;
  std::optional<Solver> solver_;
  /// The latest trajectory, and whether the encoding is still to be told of it.
  std::vector<Frequency> points_;
  bool has_new_points_ = false;
  app::DeviceArray<Frequency> device_points_;
  app::DeviceArray<Complex> samples_, maps_, image_;
  app::DeviceArray<float> density_weights_, reference_;
};

}  // namespace mri

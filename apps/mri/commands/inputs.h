// The files of a request, checked against each other.
#pragma once

#include "mri/commands/commands.h"
#include "mri/io/scan.h"

namespace mri {

/// What one image is made from. What was not given is empty.
struct FrameInputs : Frame {
  std::vector<Complex> maps;
  std::vector<float> density_weights;
  std::vector<float> reference;  ///< Magnitudes, of which the greatest is 1.
};

class Inputs {
 public:
  explicit Inputs(const Request& request);

  const ScanFacts& scan() const { return scan_->facts(); }
  /// Of the image that is solved for, and of the part of it that is saved.
  Extent size() const { return size_; }
  Extent kept_size() const {
    return size_ == scan().size ? scan().kept_size.value_or(size_) : size_;
  }
  int coils() const { return scan().shape.coils(); }
  size_t most_samples() const { return scan().shape.extent().count(); }
  size_t frames() const { return scan().shape.frames(); }

  FrameInputs read(size_t frame) const;

 private:
  void choose_size(const Request& request);
  void check_shape(const std::optional<CflReader>& file, const Shape& expected,
                   std::string_view what) const;
  std::vector<Complex> read_part(const CflReader& file, size_t frame) const;

  std::unique_ptr<Scan> scan_;
  std::optional<CflReader> maps_, density_weights_, reference_;
  Extent size_;
};

}  // namespace mri

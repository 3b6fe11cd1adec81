// FFTs along one axis of lines that are padded with zeros to twice their length or more.
// The zeros are never stored or transformed, and an inverse computes only the points that are kept.
#pragma once

#include "common/device_array.h"
#include "mri/complex.h"
#include "mri/tuning.h"

namespace mri {

/// The spectra of this many rows are interleaved, so that a block reads and writes one stretch.
constexpr int kRowGroup = 16;

/// Where the spectra of rows, each `length` long, keep frequency `k` of one of them.
__host__ __device__ inline int spectrum_index(int row, int k, int length) {
  return (row / kRowGroup * length + k) * kRowGroup + row % kRowGroup;
}

/// How a kernel takes a line apart: length = 16 * (the middle radices) * inner.
struct LinePlan {
  int points;  ///< Without the padding.
  int length;
  int inner;
  unsigned middle;          ///< Four bits for each radix, the first stage's lowest.
  int stages;               ///< How many those are.
  const Complex* twiddles;  ///< [q][j] = exp(-2 pi i q j / length), for q < 16, j < length / 16.
  const Complex* roots;     ///< [j] = exp(-2 pi i j / (length / 16)).
  const int* frequencies;   ///< The lowest frequency of each inner butterfly of a q, less q.
};

/// No transform is normalized.
class LineFft {
 public:
  LineFft(int points, const Tuning& tuning);

  /// A multiple of 32 that is at least 2 * points.
  static int padded_length(int points);

  /// `columns` is [batch][points][width], and `spectra` is [batch][length][width].
  void forward_columns(const Complex* columns, Complex* spectra, int width, int batch) const;
  void inverse_columns(const Complex* spectra, Complex* columns, int width, int batch) const;

  /// `rows` is [count][points], and `spectra` is in the order of `spectrum_index`.
  /// `count` is a multiple of kRowGroup.
  void forward_rows(const Complex* rows, Complex* spectra, int count) const;
  void inverse_rows(const Complex* spectra, Complex* rows, int count) const;

  /// Forward, times `gains`, and back, in place. Each member of the batch has the same gains.
  void filter_rows(Complex* rows, const float* gains, int count, int batch) const;

 private:
  template <class... Arguments>
  void launch(void (*kernel)(LinePlan, Arguments...), int lanes, int lines, int batch,
              Arguments... arguments) const;

  Tuning tuning_;
  app::DeviceArray<Complex> twiddles_, roots_;
  app::DeviceArray<int> frequencies_;
  LinePlan plan_{};
};

}  // namespace mri

// Products of many fields with one another, and with small matrices.
#pragma once

#include "dft/device/fields.h"
#include "dft/device/sums.h"
#include "dft/matrix.h"

namespace dft {

/// The fields of `head` followed by those of `tail`, which may be empty.
struct Basis {
  FieldSpan head, tail;

  __host__ __device__ int count() const { return head.count + tail.count; }
  __device__ const float* operator[](int k) const {
    return k < head.count ? head[k] : tail[k - head.count];
  }
};

/// The overlaps of a basis, and the elements of a symmetric operator in it.
struct SubspaceMatrices {
  Matrix overlaps, elements;
};

class SubspaceAlgebra {
 public:
  explicit SubspaceAlgebra(const Grid& grid) : grid_size_(grid.size()) {}

  /// Extends the matrices of `basis.head` by rows and columns for `basis.tail`. `images` are the
  /// operator's results for the tail. Products are plain sums over the points.
  SubspaceMatrices extend(const SubspaceMatrices& of_head, Basis basis, FieldSpan images);
  SubspaceMatrices measure(FieldSpan fields, FieldSpan images) {
    return extend({}, {.head = {}, .tail = fields}, images);
  }

  /// out[j] = base[j] + the sum of basis[i] weights(i, j), where `base` may be empty. `out` may
  /// be `base`, but not part of the basis.
  void combine(FieldSpan out, Basis basis, const Matrix& weights, FieldSpan base = {});

 private:
  int grid_size_;
  Sums sums_;
  Coefficients weights_;
};

}  // namespace dft

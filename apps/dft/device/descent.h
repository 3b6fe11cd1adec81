// Sets of orbitals as single long vectors, for conjugate gradients.
#pragma once

#include <array>

#include "dft/device/fields.h"
#include "dft/device/sums.h"

namespace dft {

/// The products of `shared` with `first` and with `second`, summed over all points and fields.
std::array<double, 2> dot_products(const Grid& grid, Sums& sums, FieldSpan shared, FieldSpan first,
                                   FieldSpan second);

/// end = start + share (end - start).
void interpolate_along_line(const Grid& grid, FieldSpan end, FieldSpan start, float share);

struct Turn {
  float adjustment;  ///< A last move along the old direction.
  float memory;      ///< The share of the old direction in the new one.
  float step;        ///< The move along the new direction.
};

/// direction = memory direction - gradient, and `position` moves along both the old and the new.
void turn_and_advance(const Grid& grid, FieldSpan position, FieldSpan direction, FieldSpan gradient,
                      Turn turn);

}  // namespace dft

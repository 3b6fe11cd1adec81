// How a warp's registers hold a matrix.
//
// A warp is eight groups of four lanes. A matrix is cut into tiles of eight lines: rows of A, C and
// D, or columns of B. Group g holds line g of every tile, and its four lanes split that line into
// runs of neighbouring elements. A run fills one register of A or B, and is two elements of C or D.
//
//                lane 4g   4g + 1   4g + 2   4g + 3
//      line g  [  run 0  |  run 1 |  run 2 |  run 3 ]
#pragma once

#include "lift/operation.h"

namespace heddle::lift {

struct Fragment {
  Type element;
  /// The elements in a run.
  unsigned run = 0;
  /// How many tiles lie side by side across the lines, and along them.
  unsigned across = 0;
  unsigned along = 0;
  /// The registers go through this many tiles across before they take a step along.
  unsigned band = 1;

  /// The hardware computes D = A B in pieces of 16 rows by 8 columns.
  static Fragment a(Type element, unsigned rows, unsigned length) {
    Fragment fragment = b(element, rows, length);
    fragment.band = rows > 8 ? 2 : 1;
    return fragment;
  }

  static Fragment b(Type element, unsigned columns, unsigned length) {
    unsigned run = element == kF64 ? 1 : 32 / element.bits;
    return {element, run, columns / 8, length / (4 * run)};
  }

  static Fragment accumulator(Type element, unsigned rows, unsigned columns) {
    return {element, 2, rows / 8, columns / 8, rows > 8 ? 2U : 1U};
  }

  Type register_type() const { return element.bits < 32 ? kB32 : element; }
  unsigned per_register() const { return register_type().bits / element.bits; }
  unsigned element_count() const { return across * along * run; }
  unsigned register_count() const { return element_count() / per_register(); }

  /// The place among a lane's elements of the first one that it has of a tile.
  unsigned index(unsigned tile_across, unsigned tile_along) const {
    return run * ((tile_across / band * along + tile_along) * band + tile_across % band);
  }

  /// The reverse: how far across and along the tile of an element is.
  std::pair<Expr, Expr> tile_of(Expr index) const {
    Expr tile = index / run;
    return {tile / (band * along) * band + tile % band, tile / band % along};
  }
};

}  // namespace heddle::lift

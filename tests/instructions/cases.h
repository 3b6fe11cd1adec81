// Turns the rows of the lifter's table into small kernels, one for each way to write the row.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lift/table.h"
#include "ptx/type.h"

namespace heddle::test {

using Words = std::vector<uint64_t>;

/// A kernel `test(input, output)` that runs one instruction in blocks of one warp.
struct Case {
  std::string instruction;
  std::string ptx;
  unsigned blocks = 1;
  /// The types of the operands, which decide the input (see operands.h).
  std::vector<ptx::Type> operand_types;
  bool is_matrix = false;
  size_t output_words = 0;
  /// Of the first of each thread's two words of output. Not set for matrices.
  ptx::Type result_type;
  /// It has `.ftz`, and forms a product or a quotient.
  bool may_round_into_flush = false;
};

struct Row {
  const lift::Family* family;
  const lift::Form* form;

  std::string name() const;
  std::vector<Case> cases() const;
};

/// The rows of the families that compute, update memory atomically or work on matrices.
std::vector<Row> rows();

}  // namespace heddle::test

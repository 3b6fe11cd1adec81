#include "instructions/answers.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include <cmath>
#include <sstream>

#include "instructions/operands.h"

namespace heddle::test {
namespace {

using ptx::Type;

bool is_approximate(const Row& row) {
  return row.form->tolerance.ulps > 0 || row.form->tolerance.absolute > 0;
}

/// Every edge of a single operand, and a share of the rest.
bool is_sampled(unsigned thread) { return thread < 32 || thread % 21 == 0; }

/// Hides two things that PTX leaves open: which NaN a result is, unless it is narrow and computed
/// from narrow or f32 operands; and whether `.ftz` flushes what rounds up to the least normal.
uint64_t normalize(const Case& test, Type type, uint64_t bits) {
  if (!type.is_floating() || type.lane().bits < 16 || type == ptx::kTF32) return bits;
  if (type.lanes == 2)
    return normalize(test, type.lane(), bits & 0xFFFF) |
           normalize(test, type.lane(), bits >> 16 & 0xFFFF) << 16;
  double value = decode_float(type, bits);
  bool has_any_nan =
      type.bits > 16 || test.operand_types[0] == ptx::kF64 || test.instruction.starts_with("atom");
  if (std::isnan(value) && has_any_nan) return (uint64_t{1} << (type.bits - 1)) - 1;
  bool is_least_normal = std::abs(value) == (type == ptx::kF16 ? 0x1p-14 : 0x1p-126);
  return is_least_normal && test.may_round_into_flush ? bits & uint64_t{1} << (type.bits - 1)
                                                      : bits;
}

Words normalize(const Case& test, Words output) {
  for (uint64_t& word : output) word = normalize(test, test.result_type, word);
  return output;
}

/// Both results may be off by the bound, in opposite directions.
bool is_close(const lift::Tolerance& tolerance, Type type, uint64_t expected, uint64_t actual) {
  if (type.lanes == 2) {
    return is_close(tolerance, type.lane(), expected & 0xFFFF, actual & 0xFFFF) &&
           is_close(tolerance, type.lane(), expected >> 16, actual >> 16);
  }
  double x = decode_float(type, expected);
  double y = decode_float(type, actual);
  if (std::isnan(x) || std::isnan(y)) return std::isnan(x) && std::isnan(y);
  auto steps = static_cast<double>(std::max(expected, actual) - std::min(expected, actual));
  return steps <= 2 * tolerance.ulps ||
         (tolerance.absolute > 0 && std::abs(x - y) <= 2 * tolerance.absolute);
}

bool agree(const Row& row, const Case& test, size_t word, uint64_t expected, uint64_t actual) {
  if (expected == actual || !is_approximate(row)) return expected == actual;
  const lift::Tolerance& tolerance = row.form->tolerance;
  double operand = decode_float(test.operand_types[0], input_of(test)[word / 2 * kMaxOperands]);
  if (tolerance.domain > 0 && std::isfinite(operand) && std::abs(operand) > tolerance.domain)
    return true;
  return is_close(tolerance, test.result_type, expected, actual);
}

}  // namespace

std::string differences(const Row& row, const Case& test, const Words& expected,
                        const Words& actual) {
  constexpr unsigned kShown = 3;
  Words x = normalize(test, expected);
  Words y = normalize(test, actual);
  std::string shown;
  unsigned count = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    if (agree(row, test, i, x[i], y[i]) || ++count > kShown) continue;
    auto operands =
        test.is_matrix
            ? std::span<const uint64_t>()
            : std::span(input_of(test)).subspan(i / 2 * kMaxOperands, test.operand_types.size());
    shown += fmt::format("  word {} ({:x}) is {:x}, not {:x}\n", i, fmt::join(operands, ", "),
                         actual[i], expected[i]);
  }
  return count == 0 ? "" : fmt::format("{}: {} differences\n{}", test.instruction, count, shown);
}

std::string summarize(const Row& row, std::span<const Case> cases, std::span<const Words> outputs) {
  Words kept;
  for (size_t i = 0; i < cases.size(); ++i) {
    Words output = normalize(cases[i], outputs[i]);
    if (!is_approximate(row)) {
      kept.push_back(
          llvm::xxh3_64bits({reinterpret_cast<const uint8_t*>(output.data()), 8 * output.size()}));
      continue;
    }
    for (unsigned thread = 0; thread < kThreads; ++thread) {
      if (is_sampled(thread)) kept.push_back(outputs[i][2 * thread]);
    }
  }
  if (is_approximate(row)) return fmt::format("{:x}", fmt::join(kept, " "));
  return fmt::format(
      "{} cases {:016x}", cases.size(),
      llvm::xxh3_64bits({reinterpret_cast<const uint8_t*>(kept.data()), 8 * kept.size()}));
}

std::string differences(const Row& row, std::span<const Case> cases, const std::string& summary,
                        std::span<const Words> outputs) {
  if (!is_approximate(row)) {
    std::string actual = summarize(row, cases, outputs);
    return actual == summary ? "" : fmt::format("{}, not {}", actual, summary);
  }
  std::istringstream samples(summary);
  std::string found;
  for (size_t i = 0; i < cases.size(); ++i) {
    Words expected = outputs[i];
    for (unsigned thread = 0; thread < kThreads; ++thread) {
      if (is_sampled(thread) && !(samples >> std::hex >> expected[2 * thread]))
        return "too few answers are recorded";
    }
    found += differences(row, cases[i], expected, outputs[i]);
  }
  return found;
}

}  // namespace heddle::test

#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace heddle::simd {

/// How a value differs between the active lanes of a gang.
///
/// A gang is one or more rows of neighbouring threads (see GangLayout). A strided value is
/// `base + stride * column` with a base for each row, so stride 0 means "the same along a row".
class LaneShape {
 public:
  static constexpr unsigned kMaxAlignment = 63;

  /// Nothing is known yet; the identity of `join`.
  constexpr LaneShape() = default;

  /// `alignment` counts the low bits that are known to be zero in the value, or in each base.
  static constexpr LaneShape uniform(unsigned alignment = 0) {
    return {Kind::Uniform, 0, alignment};
  }
  static constexpr LaneShape strided(int64_t stride, unsigned alignment = 0) {
    return {Kind::Strided, stride, alignment};
  }
  static constexpr LaneShape varying() { return {Kind::Varying, 0, 0}; }

  bool is_undefined() const { return kind_ == Kind::Undefined; }
  bool is_uniform() const { return kind_ <= Kind::Uniform; }
  bool is_strided() const { return kind_ == Kind::Strided; }
  bool is_varying() const { return kind_ == Kind::Varying; }
  bool is_constant_along_rows() const { return !is_varying() && stride_ == 0; }

  int64_t stride() const { return stride_; }
  unsigned alignment() const { return alignment_; }

  LaneShape join(LaneShape other) const {
    if (is_undefined()) return other;
    if (other.is_undefined()) return *this;
    if (is_varying() || other.is_varying() || stride_ != other.stride_) return varying();
    return {std::max(kind_, other.kind_), stride_, std::min(alignment_, other.alignment_)};
  }

  bool operator==(const LaneShape&) const = default;

  std::string to_string() const {
    if (is_strided()) return "strided(" + std::to_string(stride_) + ")";
    return is_varying() ? "varying" : "uniform";
  }

 private:
  enum class Kind : uint8_t { Undefined, Uniform, Strided, Varying };

  constexpr LaneShape(Kind kind, int64_t stride, unsigned alignment)
      : stride_(stride), alignment_(std::min(alignment, kMaxAlignment)), kind_(kind) {}

  int64_t stride_ = 0;
  unsigned alignment_ = kMaxAlignment;
  Kind kind_ = Kind::Undefined;
};

}  // namespace heddle::simd

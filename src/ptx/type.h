#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heddle::ptx {

/// What a suffix such as `.s32` or `.f16x2` names.
struct Type {
  enum Kind : uint8_t { Pred, Bits, Unsigned, Signed, Float, BFloat, TensorFloat, E4M3, E5M2 };

  Kind kind = Bits;
  uint8_t bits = 0;   ///< Of all lanes together.
  uint8_t lanes = 1;  ///< 2 for packed types.

  constexpr unsigned bytes() const { return (bits + 7U) / 8; }
  constexpr bool is_signed() const { return kind == Signed; }
  constexpr bool is_integer() const { return kind >= Bits && kind <= Signed; }
  constexpr bool is_floating() const { return kind >= Float; }
  constexpr Type lane() const { return with_bits(bits / lanes); }
  constexpr Type with_bits(unsigned count) const { return {kind, static_cast<uint8_t>(count)}; }
  constexpr Type with_kind(Kind other) const { return {other, bits}; }

  bool operator==(const Type&) const = default;
};

inline constexpr Type kPred{Type::Pred, 1};
inline constexpr Type kB8{Type::Bits, 8}, kB16{Type::Bits, 16}, kB32{Type::Bits, 32},
    kB64{Type::Bits, 64};
inline constexpr Type kU8{Type::Unsigned, 8}, kU16{Type::Unsigned, 16}, kU32{Type::Unsigned, 32},
    kU64{Type::Unsigned, 64};
inline constexpr Type kS8{Type::Signed, 8}, kS16{Type::Signed, 16}, kS32{Type::Signed, 32},
    kS64{Type::Signed, 64};
inline constexpr Type kF16{Type::Float, 16}, kF32{Type::Float, 32}, kF64{Type::Float, 64};
inline constexpr Type kBF16{Type::BFloat, 16}, kTF32{Type::TensorFloat, 32};

/// `name` has no leading dot.
std::optional<Type> find_type(std::string_view name);

std::string_view name_of(Type type);

}  // namespace heddle::ptx

#include "ptx/type.h"

namespace heddle::ptx {
namespace {

struct NamedType {
  std::string_view name;
  Type type;
};

constexpr NamedType kTypes[] = {
    {"b32", kB32},
    {"b64", kB64},
    {"f32", kF32},
    {"s32", kS32},
    {"u32", kU32},
    {"s64", kS64},
    {"u64", kU64},
    {"f64", kF64},
    {"pred", kPred},
    {"b16", kB16},
    {"s16", kS16},
    {"u16", kU16},
    {"b8", kB8},
    {"s8", kS8},
    {"u8", kU8},
    {"f16", kF16},
    {"bf16", kBF16},
    {"tf32", kTF32},
    {"f16x2", {Type::Float, 32, 2}},
    {"bf16x2", {Type::BFloat, 32, 2}},
    {"s16x2", {Type::Signed, 32, 2}},
    {"u16x2", {Type::Unsigned, 32, 2}},
    {"e4m3", {Type::E4M3, 8}},
    {"e5m2", {Type::E5M2, 8}},
    {"e4m3x2", {Type::E4M3, 16, 2}},
    {"e5m2x2", {Type::E5M2, 16, 2}},
    {"s4", {Type::Signed, 4}},
    {"u4", {Type::Unsigned, 4}},
    {"s2", {Type::Signed, 2}},
    {"u2", {Type::Unsigned, 2}},
    {"b1", {Type::Bits, 1}},
    {"b128", {Type::Bits, 128}},
};

}  // namespace

std::optional<Type> find_type(std::string_view name) {
  for (const NamedType& entry : kTypes) {
    if (entry.name == name) return entry.type;
  }
  return std::nullopt;
}

std::string_view name_of(Type type) {
  for (const NamedType& entry : kTypes) {
    if (entry.type == type) return entry.name;
  }
  return "?";
}

}  // namespace heddle::ptx

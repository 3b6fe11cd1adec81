#include "instructions/operands.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <random>

namespace heddle::test {
namespace {

using ptx::Type;
using Random = std::mt19937_64;

constexpr unsigned kEdges = 32;

uint64_t low_bits(unsigned count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

struct Format {
  explicit Format(Type type)
      : bits(type.bits), fraction(fraction_of(type)), bias((1 << (bits - fraction - 2)) - 1) {}

  static unsigned fraction_of(Type type) {
    if (type.kind == Type::E4M3) return 3;
    if (type.kind == Type::E5M2) return 2;
    if (type.bits == 16) return type == ptx::kF16 ? 10 : 7;
    return type.bits == 32 ? 23 : 52;
  }

  uint64_t sign() const { return uint64_t{1} << (bits - 1); }
  uint64_t power(int exponent) const {
    return static_cast<uint64_t>(std::clamp(exponent + bias, 0, 2 * bias + 1)) << fraction;
  }

  unsigned bits;
  unsigned fraction;
  int bias;
};

uint64_t float_edge(const Format& format, unsigned index) {
  uint64_t one = format.power(0);
  uint64_t least_normal = format.power(1 - format.bias);
  uint64_t infinity = format.power(format.bias + 1);
  uint64_t half_step = least_normal / 2;
  const uint64_t magnitudes[kEdges / 2] = {0,
                                           1,
                                           least_normal - 1,
                                           least_normal,
                                           least_normal + 1,
                                           format.power(-1),
                                           one - 1,
                                           one,
                                           one + 1,
                                           one + half_step,
                                           format.power(1) + half_step / 2,
                                           format.power(-static_cast<int>(format.fraction) - 1),
                                           format.power(format.bias),
                                           infinity - 1,
                                           infinity,
                                           infinity + half_step};
  return magnitudes[index / 2] | (index % 2) * format.sign();
}

uint64_t integer_edge(unsigned bits, unsigned index) {
  uint64_t top = uint64_t{1} << (bits - 1);
  const uint64_t values[kEdges] = {0,
                                   1,
                                   2,
                                   3,
                                   7,
                                   8,
                                   15,
                                   16,
                                   24,
                                   31,
                                   32,
                                   33,
                                   63,
                                   64,
                                   127,
                                   128,
                                   255,
                                   256,
                                   0x7FFF,
                                   0x8000,
                                   0xFFFF,
                                   0x800000,
                                   0x1000003,
                                   UINT32_MAX,
                                   top - 1,
                                   top,
                                   top + 1,
                                   UINT64_MAX,
                                   UINT64_MAX - 1,
                                   UINT64_MAX - 31,
                                   UINT64_MAX - 128,
                                   0x80FF7F0180FF7F01};
  return values[index];
}

/// Random bits, often with a tail that makes a tie, or nearly one, when it is rounded off.
uint64_t random_digits(Random& random, unsigned count) {
  uint64_t digits = random();
  if (random() % 2 == 0) {
    digits <<= random() % count;
    digits += random() % 3 - 1;
  }
  return digits & low_bits(count);
}

uint64_t random_float(Random& random, const Format& format, uint64_t previous) {
  uint64_t sign = random() % 2 * format.sign();
  auto between = [&](int least, int most) {
    uint64_t power = format.power(least + static_cast<int>(random() % (most - least + 1)));
    return sign | power | random_digits(random, format.fraction);
  };
  switch (random() % 10) {
    case 0: return random();
    case 1: return float_edge(format, random() % kEdges);
    case 2: return (previous ^ sign) + random() % 5 - 2;
    case 3: return between(-format.bias, 4 - format.bias);
    case 4: return between(format.bias - 3, format.bias);
    case 5: return between(-152, -120);
    case 6: return between(-27, 17);
    case 7: return between(6, 65);
    default: return between(-3, 3);
  }
}

uint64_t random_integer(Random& random, unsigned bits) {
  uint64_t digits = random_digits(random, bits);
  switch (random() % 6) {
    case 0: return integer_edge(bits, random() % kEdges);
    case 1: return digits % 70;
    case 2: return digits >> random() % bits;
    case 3: return -(digits >> random() % bits);
    default: return digits;
  }
}

/// The first threads try every edge of the first operand, and every pair of edges of two.
uint64_t make_operand(Random& random, std::span<const Type> types, unsigned position,
                      unsigned thread, uint64_t previous) {
  Type lane = types[position].lane();
  bool is_edge = position < 2 && thread < (types.size() > 1 ? kEdges * kEdges : kEdges);
  unsigned edge = (position == 0 ? thread : thread / kEdges) % kEdges;
  uint64_t word = 0;
  for (unsigned i = 0; i < types[position].lanes; ++i) {
    uint64_t value = 0;
    if (lane.is_floating()) {
      value = is_edge && i == 0 ? float_edge(Format(lane), edge)
                                : random_float(random, Format(lane), previous);
    } else {
      value = is_edge && i == 0 ? integer_edge(lane.bits, edge) : random_integer(random, lane.bits);
    }
    word |= (value & low_bits(lane.bits)) << i * lane.bits;
  }
  return word;
}

Words make_scalars(std::span<const Type> types) {
  Random random(1);  // NOLINT(bugprone-random-generator-seed): the answers were recorded for it.
  Words words(kThreads * kMaxOperands);
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    uint64_t* operands = &words[thread * kMaxOperands];
    for (unsigned i = 0; i < types.size(); ++i)
      operands[i] = make_operand(random, types, i, thread, i == 0 ? 0 : operands[i - 1]);
    if (types.size() != 3 || thread % 4 != 0 || types[0] != types[2]) continue;
    // Makes a fused multiply-add cancel.
    double product = -decode_float(types[0], operands[0]) * decode_float(types[0], operands[1]);
    if (types[0] == ptx::kF64 && std::isfinite(product))
      operands[2] = std::bit_cast<uint64_t>(product);
    if (types[0] == ptx::kF32 && std::abs(product) < 1e38)
      operands[2] = std::bit_cast<uint32_t>(static_cast<float>(product));
  }
  return words;
}

/// Floats have two significant bits, so that every sum is exact in any order.
Words make_matrices(std::span<const Type> types) {
  Random random(2);  // NOLINT(bugprone-random-generator-seed): the answers were recorded for it.
  Words words;
  for (Type type : types) {
    for (unsigned i = 0; i < kMatrixBytes / 8; ++i) {
      uint64_t word = type.is_floating() ? 0 : random();
      for (unsigned at = 0; type.is_floating() && at < 64; at += type.bits) {
        Format format(type);
        uint64_t choice = random();
        word |= ((choice & 1) * format.sign() | format.power(choice / 2 % 2) |
                 (choice / 4 % 2) << (format.fraction - 1))
                << at;
      }
      words.push_back(word);
    }
  }
  return words;
}

}  // namespace

const Words& input_of(const Case& test) {
  static std::map<std::string, Words> inputs;
  std::string key = test.is_matrix ? "matrix" : "";
  for (Type type : test.operand_types) key += name_of(type);
  Words& input = inputs[key];
  if (input.empty())
    input = test.is_matrix ? make_matrices(test.operand_types) : make_scalars(test.operand_types);
  return input;
}

double decode_float(Type type, uint64_t bits) {
  if (!type.is_floating() || type.lanes > 1) return NAN;
  Format format(type);
  int exponent = static_cast<int>((bits & (format.sign() - 1)) >> format.fraction);
  uint64_t digits = bits & low_bits(format.fraction);
  double magnitude =
      std::ldexp(digits + (exponent > 0 ? uint64_t{1} << format.fraction : 0),
                 std::max(exponent, 1) - format.bias - static_cast<int>(format.fraction));
  if (exponent > 2 * format.bias) magnitude = digits == 0 ? INFINITY : NAN;
  return (bits & format.sign()) != 0 ? -magnitude : magnitude;
}

}  // namespace heddle::test

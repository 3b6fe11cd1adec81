// Warp-wide matrix instructions, with the register layouts of the hardware (see fragment.h).
#include <charconv>

#include "lift/floating.h"
#include "lift/instructions/fragment.h"

namespace heddle::lift {
namespace {

constexpr uint32_t kWholeWarp = UINT32_MAX;

Expr own_group() { return builtin(Builtin::LaneIndex) >> 2; }
Expr own_place() { return builtin(Builtin::LaneIndex) & 3; }

Expr from_lane(Expr value, Expr lane) {
  if (value.type().bits == 32)
    return builtin(Builtin::Shuffle, {kWholeWarp, value.bits(), lane}).as(value.type());
  Expr low = from_lane(value.piece(kB32, 0), lane);
  return concatenate(low, from_lane(value.piece(kB32, 1), lane)).as(value.type());
}

struct Shape {
  unsigned m = 0, n = 0, k = 0;
  /// m8n32k16 is done as the transpose of m32n8k16, with A and B in each other's roles.
  bool is_transposed = false;
};

/// Reads a modifier such as `m16n8k8`.
Shape shape_of(const Operation& in) {
  Shape shape;
  for (std::string_view word : in.modifiers()) {
    if (!word.starts_with('m') || word.find('k') == std::string_view::npos) continue;
    const char* cursor = word.data();
    for (unsigned* size : {&shape.m, &shape.n, &shape.k})
      cursor = std::from_chars(cursor + 1, word.data() + word.size(), *size).ptr;
  }
  return shape.n > shape.m ? Shape{shape.n, shape.m, shape.k, true} : shape;
}

/// wmma's multiplicands of type f16 always have eight registers, and repeat to fill them.
size_t operand_length(const Operation& in, const Fragment& fragment, bool is_multiplicand) {
  return in.opcode() == "wmma" && is_multiplicand && fragment.element == kF16
             ? 8
             : fragment.register_count();
}

Exprs read_registers(const Operation& in, std::string_view name, Type type, size_t count) {
  std::span<const ptx::Operand> operands = elements_of(in.operand(name));
  if (operands.size() != count)
    throw UserError("a fragment has {} registers where {} are needed", operands.size(), count);
  Exprs registers;
  for (const ptx::Operand& operand : operands) registers.push_back(in.frame().read(operand, type));
  return registers;
}

Exprs read_elements(const Operation& in, std::string_view name, const Fragment& fragment) {
  Exprs elements;
  for (Expr value : read_registers(in, name, fragment.register_type(), fragment.register_count())) {
    for (unsigned i = 0; i < fragment.per_register(); ++i)
      elements.push_back(value.piece(fragment.element, i));
  }
  return elements;
}

/// Repeats `registers` to fill `count`.
void write_registers(const Operation& in, std::span<const Expr> registers, size_t count) {
  std::span<const ptx::Operand> operands = elements_of(in.operand("d"));
  if (operands.size() != count)
    throw UserError("a fragment has {} registers where {} are needed", operands.size(), count);
  for (size_t i = 0; i < count; ++i) in.frame().write(operands[i], registers[i % registers.size()]);
}

/// Sums are f32, f64, s32, or s64 if they saturate.
Exprs start_sums(const Operation& in, const Fragment& c) {
  Exprs sums = read_elements(in, "c", c);
  for (Expr& sum : sums)
    sum = sum.type() == kS32 && in.has("satfinite") ? sum.to(kS64) : widen(sum);
  return sums;
}

void finish_sums(const Operation& in, Type type, Exprs sums) {
  for (Expr& sum : sums)
    sum = type == kS32 ? clamp(sum, INT32_MIN, INT32_MAX).to(kS32) : round_to(type, sum);
  if (type == kF16) {
    for (size_t i = 0; i < sums.size() / 2; ++i)
      sums[i] = concatenate(sums[2 * i], sums[2 * i + 1]);
    sums.resize(sums.size() / 2);
  }
  write_registers(in, sums, sums.size());
}

/// The factors in one register of a multiplicand. Single bits stay together.
Exprs factors_of(Expr value, const Fragment& fragment) {
  if (fragment.element == kTF32) return {(value.bits() & -(1 << 13)).as(kF32)};
  if (fragment.element.bits == 1) return {value};
  Exprs factors;
  for (unsigned i = 0; i < fragment.per_register(); ++i) {
    Expr element = value.piece(fragment.element, i);
    factors.push_back(element.type().is_integer() ? element.to(kS32) : widen(element));
  }
  return factors;
}

Expr accumulate(const Operation& in, Expr sum, std::span<const Expr> a, std::span<const Expr> b) {
  if (in.has("popc")) return sum + count_ones(in.has("xor") ? a[0] ^ b[0] : a[0] & b[0]);
  for (size_t i = 0; i < a.size(); ++i) {
    sum = sum.type().is_integer() ? sum + (a[i] * b[i]).to(sum.type())
                                  : multiply_add(a[i], b[i], sum, in.rounding());
  }
  return sum;
}

/// A lane's factors of one multiplicand. Each group passes them round, so that its first lane has
/// each run of a line in turn.
class Factors {
 public:
  Factors(const Operation& in, std::string_view name, const Fragment& fragment)
      : fragment_(fragment) {
    Exprs registers =
        read_registers(in, name, fragment.register_type(), operand_length(in, fragment, true));
    for (unsigned i = 0; i < fragment.register_count(); ++i)
      runs_.push_back(make_mutable(factors_of(registers[i], fragment)));
  }

  /// The current run of the line that `group` has of a tile.
  Exprs fetch(unsigned tile_across, unsigned tile_along, Expr group) const {
    Exprs factors;
    for (const Mutable& factor : runs_[fragment_.index(tile_across, tile_along) / fragment_.run])
      factors.push_back(from_lane(factor.get(), 4 * group));
    return factors;
  }

  void advance() const {
    for (const std::vector<Mutable>& run : runs_) {
      for (const Mutable& factor : run)
        factor.set(from_lane(factor.get(), 4 * own_group() + (own_place() + 1) % 4));
    }
  }

 private:
  Fragment fragment_;
  std::vector<std::vector<Mutable>> runs_;
};

/// A lane's rows of A are in its own group, and each of its columns of B in one other group. Every
/// shuffle has a fixed pattern, and the loop keeps the vector code a quarter as long.
void multiply_matrices(const Operation& in, Type d_type, Type a_type, Type b_type, Type c_type) {
  Shape shape = shape_of(in);
  Fragment a = Fragment::a(a_type, shape.m, shape.k);
  Fragment c = Fragment::accumulator(c_type, shape.m, shape.n);
  Factors rows(in, shape.is_transposed ? "b" : "a", a);
  Factors columns(in, shape.is_transposed ? "a" : "b", Fragment::b(b_type, shape.n, shape.k));
  std::vector<Mutable> sums = make_mutable(start_sums(in, c));

  for_each_below(from_bits(kU32, 4), 1, [&](Expr) {
    for (unsigned tile = 0; tile < a.along; ++tile) {
      std::vector<Exprs> from_a(a.across);
      for (unsigned row = 0; row < a.across; ++row)
        from_a[row] = rows.fetch(row, tile, own_group());
      for (unsigned column = 0; column < 2 * c.along; ++column) {
        Exprs from_b = columns.fetch(column / 2, tile, 2 * own_place() + column % 2);
        for (unsigned row = 0; row < a.across; ++row) {
          const Mutable& sum = sums[c.index(row, column / 2) + column % 2];
          sum.set(accumulate(in, sum.get(), from_a[row], from_b));
        }
      }
    }
    rows.advance();
    columns.advance();
  });
  finish_sums(in, d_type, values_of(sums));
}

void lift_mma(const Operation& in) {
  multiply_matrices(in, in.type(0), in.type(1), in.type(2), in.type(3));
}
void lift_wmma_f16(const Operation& in) {
  multiply_matrices(in, in.type(0), kF16, kF16, in.type(1));
}

/// Loops over a lane's elements, `step` at a time, giving each one's index and its place in memory.
/// Vector code for one such access is long, so it must not be repeated.
void for_each_in_memory(const Operation& in, const Fragment& fragment, bool lines_are_contiguous,
                        unsigned step, llvm::function_ref<void(Expr, Pointer)> visit) {
  unsigned packed_stride =
      lines_are_contiguous ? 4 * fragment.run * fragment.along : 8 * fragment.across;
  Expr stride = in.has_operand("stride") ? in["stride"] : from_bits(kU32, packed_stride);
  auto offset_of = [&](Expr line, Expr position) {
    Expr elements =
        (lines_are_contiguous ? line * stride + position : position * stride + line).to(kU64);
    unsigned bits = fragment.element.bits;
    return bits < 8 ? elements / (8 / bits) : elements * (bits / 8);
  };
  Pointer first = in.pointer("address") + offset_of(own_group(), own_place() * fragment.run);
  builtin(Builtin::WarpSync, {kWholeWarp});
  for_each_below(from_bits(kU32, fragment.element_count()), step, [&](Expr index) {
    auto [across, along] = fragment.tile_of(index);
    visit(index, first + offset_of(8 * across, 4 * fragment.run * along + index % fragment.run));
  });
}

Expr padded(Expr element) { return element.type().bits < 32 ? element.bits().to(kB32) : element; }

void lift_wmma_load(const Operation& in) {
  Shape shape = shape_of(in);
  Fragment fragment = in.has("c") ? Fragment::accumulator(in.type(), shape.m, shape.n)
                      : in.has("a") != shape.is_transposed
                          ? Fragment::a(in.type(), shape.m, shape.k)
                          : Fragment::b(in.type(), shape.n, shape.k);
  bool lines_are_columns = in.has("b") || (in.has("c") && shape.is_transposed);
  bool lines_are_contiguous = lines_are_columns == in.has("col");
  unsigned step = lines_are_contiguous ? fragment.per_register() : 1;
  Type piece = lines_are_contiguous ? fragment.register_type() : fragment.element;
  MutableArray pieces(fragment.register_type(), fragment.element_count() / step);
  for_each_in_memory(in, fragment, lines_are_contiguous, step, [&](Expr index, Pointer pointer) {
    pieces.set(index / step, padded(load(pointer, piece)));
  });

  Exprs registers;
  for (unsigned next = 0; next < fragment.element_count() / step;) {
    Exprs parts;
    while (parts.size() < fragment.per_register() / step)
      parts.push_back(pieces.get(next++).piece(piece, 0));
    registers.push_back(parts.size() == 1 ? parts.front() : concatenate(parts));
  }
  write_registers(in, registers, operand_length(in, fragment, !in.has("c")));
}

void lift_wmma_store(const Operation& in) {
  Shape shape = shape_of(in);
  Fragment fragment = Fragment::accumulator(in.type(), shape.m, shape.n);
  MutableArray elements(fragment.register_type(), fragment.element_count());
  unsigned next = 0;
  for (Expr element : read_elements(in, "d", fragment)) elements.set(next++, padded(element));
  for_each_in_memory(in, fragment, shape.is_transposed == in.has("col"), 1,
                     [&](Expr index, Pointer pointer) {
                       store(pointer, elements.get(index).piece(fragment.element, 0));
                     });
  builtin(Builtin::WarpSync, {kWholeWarp});
}

unsigned matrix_count(const Operation& in) { return in.has("x4") ? 4 : in.has("x2") ? 2 : 1; }

/// Where half `half` of this lane's register of an 8x8 matrix lies. Lane i gives the address of
/// row i, counting through all the matrices.
Pointer place_in_rows(const Operation& in, unsigned matrix, unsigned half) {
  Expr own_row = in.pointer("address").address();
  if (in.space() == ptx::Space::Generic) own_row = own_row - builtin(Builtin::SharedWindow);
  Expr pair = 2 * own_place() + half;
  Expr row = from_lane(own_row.to(kU32), 8 * matrix + (in.has("trans") ? pair : own_group()));
  return Pointer::from_address(row + 2 * (in.has("trans") ? own_group() : pair), ir::kShared);
}

void lift_ldmatrix(const Operation& in) {
  Exprs registers;
  for (unsigned i = 0; i < matrix_count(in); ++i) {
    Expr first = load(place_in_rows(in, i, 0), in.has("trans") ? kB16 : kB32);
    registers.push_back(in.has("trans") ? concatenate(first, load(place_in_rows(in, i, 1), kB16))
                                        : first);
  }
  in.set_vector("d", registers);
}

void lift_stmatrix(const Operation& in) {
  Exprs registers = in.get_vector("r", matrix_count(in));
  for (unsigned i = 0; i < 2 * registers.size(); ++i)
    store(place_in_rows(in, i / 2, i % 2), registers[i / 2].piece(kB16, i % 2));
  builtin(Builtin::WarpSync, {kWholeWarp});
}

Expr lift_movmatrix(const Operation& in) {
  auto element = [&](unsigned half) {
    Expr pair = from_lane(in["a"], 4 * (2 * own_place() + half) + own_group() / 2);
    return (pair >> 16 * (own_group() & 1)).to(kB16);
  };
  Expr low = element(0);
  return concatenate(low, element(1));
}

constexpr Form kForms[] = {
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f16.f16.f16.f16 d*, a*, b*, c*", "", lift_mma},
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f32.f16.f16.f32 d*, a*, b*, c*", "", lift_mma},
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f32.bf16.bf16.f32 d*, a*, b*, c*", "", lift_mma},
    {"mma.sync.aligned.m16n8k4|m16n8k8.row.col.f32.tf32.tf32.f32 d*, a*, b*, c*", "", lift_mma},
    {"mma.sync.aligned.m16n8k32.row.col.f32.U.V.f32 d*, a*, b*, c*", "e4m3 e5m2; e4m3 e5m2",
     lift_mma},
    {"mma.sync.aligned.m8n8k4|m16n8k4|m16n8k8|m16n8k16.row.col{.$rnd}.f64.f64.f64.f64 d*, a*, b*, "
     "c*",
     "", lift_mma},
    {"mma.sync.aligned.m8n8k16|m16n8k16|m16n8k32.row.col{.satfinite}.s32.U.V.s32 d*, a*, b*, c*",
     "u8 s8; u8 s8", lift_mma},
    {"mma.sync.aligned.m8n8k32|m16n8k32|m16n8k64.row.col{.satfinite}.s32.U.V.s32 d*, a*, b*, c*",
     "u4 s4; u4 s4", lift_mma},
    {"mma.sync.aligned.m8n8k128|m16n8k128|m16n8k256.row.col.s32.b1.b1.s32.xor|and.popc d*, a*, b*, "
     "c*",
     "", lift_mma},
    refuse("mma.m8n8k4...", "Volta's mma.m8n8k4 on f16"),
    {"wmma.mma.sync.aligned.row|col.row|col.$wmma.T.U d*, a*, b*, c*", "f16 f32; f16 f32",
     lift_wmma_f16},
    {"wmma.mma.sync.aligned.row|col.row|col.$wmma.f32.bf16.bf16.f32 d*, a*, b*, c*", "", lift_mma},
    {"wmma.mma.sync.aligned.row|col.row|col.$wmma.s32.s8.s8.s32{.satfinite} d*, a*, b*, c*", "",
     lift_mma},
    {"wmma.mma.sync.aligned.row|col.row|col.$wmma.s32.u8.u8.s32{.satfinite} d*, a*, b*, c*", "",
     lift_mma},
    {"wmma.mma.sync.aligned.row|col.row|col.m16n16k8.f32.tf32.tf32.f32 d*, a*, b*, c*", "",
     lift_mma},
    {"wmma.mma.sync.aligned.row|col.row|col.m8n8k4{.$rnd}.f64.f64.f64.f64 d*, a*, b*, c*", "",
     lift_mma},
    {"wmma.mma.sync.aligned.row.col.m8n8k32.s32.s4.s4.s32{.satfinite} d*, a*, b*, c*", "",
     lift_mma},
    {"wmma.mma.sync.aligned.row.col.m8n8k32.s32.u4.u4.s32{.satfinite} d*, a*, b*, c*", "",
     lift_mma},
    {"wmma.mma.xor|and.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32 d*, a*, b*, c*", "",
     lift_mma},
    {"wmma.load.a|b.sync.aligned.row|col.$wmma{.global|$shared}.T d*, [address], stride:u32?",
     "f16 bf16 s8 u8", lift_wmma_load},
    {"wmma.load.a|b.sync.aligned.row|col.m16n16k8{.global|$shared}.tf32 d*, [address], stride:u32?",
     "", lift_wmma_load},
    {"wmma.load.a|b|c.sync.aligned.row|col.m8n8k4{.global|$shared}.f64 d*, [address], stride:u32?",
     "", lift_wmma_load},
    {"wmma.load.a.sync.aligned.row.m8n8k32{.global|$shared}.T d*, [address], stride:u32?", "s4 u4",
     lift_wmma_load},
    {"wmma.load.b.sync.aligned.col.m8n8k32{.global|$shared}.T d*, [address], stride:u32?", "s4 u4",
     lift_wmma_load},
    {"wmma.load.a.sync.aligned.row.m8n8k128{.global|$shared}.b1 d*, [address], stride:u32?", "",
     lift_wmma_load},
    {"wmma.load.b.sync.aligned.col.m8n8k128{.global|$shared}.b1 d*, [address], stride:u32?", "",
     lift_wmma_load},
    {"wmma.load.c.sync.aligned.row|col.$wmma{.global|$shared}.T d*, [address], stride:u32?",
     "f16 f32 s32", lift_wmma_load},
    {"wmma.load.c.sync.aligned.row|col.m16n16k8{.global|$shared}.f32 d*, [address], stride:u32?",
     "", lift_wmma_load},
    {"wmma.load.c.sync.aligned.row|col.m8n8k32|m8n8k128{.global|$shared}.s32 d*, [address], "
     "stride:u32?",
     "", lift_wmma_load},
    {"wmma.store.d.sync.aligned.row|col.$wmma{.global|$shared}.T [address], d*, stride:u32?",
     "f16 f32 s32", lift_wmma_store},
    {"wmma.store.d.sync.aligned.row|col.m16n16k8{.global|$shared}.f32 [address], d*, stride:u32?",
     "", lift_wmma_store},
    {"wmma.store.d.sync.aligned.row|col.m8n8k4{.global|$shared}.f64 [address], d*, stride:u32?", "",
     lift_wmma_store},
    {"wmma.store.d.sync.aligned.row|col.m8n8k32|m8n8k128{.global|$shared}.s32 [address], d*, "
     "stride:u32?",
     "", lift_wmma_store},
    {"ldmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.$shared}.b16 d*:b32, [address]", "",
     lift_ldmatrix},
    {"stmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.$shared}.b16 [address], r*:b32", "",
     lift_stmatrix},
    {"movmatrix.sync.aligned.m8n8.trans.b16 d:b32, a:b32", "", lift_movmatrix},
};

}  // namespace

constinit const Family families::kMatrix = {"Matrices", kForms};

}  // namespace heddle::lift

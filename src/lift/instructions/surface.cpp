// Surface accesses, whose first coordinate counts bytes.
#include "lift/instructions/image.h"

namespace heddle::lift {
namespace {

/// Runs `access` on the addressed bytes, as `.trap`, `.clamp` or `.zero` allows.
void access_surface(const Operation& in, llvm::function_ref<void(Pointer)> access) {
  Image image(in);
  Image::Level level = image.level(from_bits(kU32, 0));
  Coordinates coordinates(in, kS32);
  int size = static_cast<int>(in.type().bytes() * in.vector_length());

  Expr is_inside = from_bits(kPred, 1);
  auto confine = [&](Expr index, Expr last) {
    is_inside = is_inside & (index >= 0) & (index <= last);
    return clamp(index, 0, max(last, 0));
  };
  Expr x =
      confine(coordinates.axes[0] & -size, (level.extent[0] * image.texel_bytes() - size) & -size);
  Expr y = coordinates.axes.size() > 1 ? confine(coordinates.axes[1], level.extent[1] - 1) : Expr();
  Expr z = coordinates.axes.size() > 2 ? confine(coordinates.axes[2], level.extent[2] - 1) : Expr();
  if (coordinates.layer) z = confine(coordinates.layer->as_signed(), level.extent[2] - 1);

  Pointer pointer = Pointer::from_address(level.address(x, y, z), ir::kGlobal);
  if (in.has("zero")) return if_then(is_inside, [&] { access(pointer); });
  if (in.has("trap")) if_then(!is_inside, [] { trap(ir::TrapReason::IllegalAddress); });
  access(pointer);
}

void lift_suld(const Operation& in) {
  std::vector<Mutable> slots = make_mutable(Exprs(in.vector_length(), from_bits(in.type(), 0)));
  access_surface(in, [&](Pointer pointer) {
    Exprs loaded = load_vector(pointer, in.type(), slots.size());
    for (size_t i = 0; i < slots.size(); ++i) slots[i].set(loaded[i]);
  });
  in.set_vector("d", values_of(slots));
}

void lift_sust(const Operation& in) {
  access_surface(
      in, [&](Pointer pointer) { store_vector(pointer, in.get_vector("c", in.vector_length())); });
}

void lift_sured(const Operation& in) {
  access_surface(in, [&](Pointer pointer) {
    atomic_update(pointer, in.atomic_operation(), in["c"], Access::Relaxed);
  });
}

constexpr Form kForms[] = {
    {"suld.b.$geometry{.ca|cg|cs|cv}{.v2|v4}.T.trap|clamp|zero d*+, [image]", "b8 b16 b32 b64",
     lift_suld},
    {"sust.b.$geometry{.wb|cg|cs|wt}{.v2|v4}.T.trap|clamp|zero [image], c*+", "b8 b16 b32 b64",
     lift_sust},
    {"sured.b.add|min|max|and|or.1d|2d|3d.T.trap|clamp|zero [image], c*", "u32 u64 s32 s64 b32",
     lift_sured},
    refuse("sust.p...", "formatted surface stores"),
    refuse("sured.p...", "formatted surface reductions"),
};

}  // namespace

constinit const Family families::kSurface = {"Surfaces", kForms};

}  // namespace heddle::lift

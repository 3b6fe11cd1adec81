// Texture fetches. One piece of code serves every format and mode, which it reads at run time.
#include <array>

#include "lift/floating.h"
#include "lift/instructions/approximate.h"
#include "lift/instructions/image.h"

namespace heddle::lift {
namespace {

using ptx::AddressMode;
using Descriptor = ptx::ImageDescriptor;

/// The bits of four channels.
using Texel = std::array<Expr, 4>;

/// Weights are fixed-point numbers with this many fractional bits.
constexpr int kWeightBits = 8;
constexpr int kWeightScale = 1 << kWeightBits;
/// Normalised coordinates are rounded down to multiples of one over this.
constexpr double kCoordinateScale = 0x1p21;

Expr floor(Expr x) { return round_to_integral(x, Rounding::Down); }

template <class Enum>
Expr is(Expr field, Enum value) {
  return field == static_cast<uint32_t>(value);
}

/// A texel that statements may assign.
class MutableTexel {
 public:
  explicit MutableTexel(const Texel& initial) {
    for (Mutable& channel : channels_) channel = Mutable(kB32);
    set(initial);
  }

  Texel get() const {
    return {channels_[0].get(), channels_[1].get(), channels_[2].get(), channels_[3].get()};
  }

  void set(const Texel& texel) const {
    for (unsigned i = 0; i < 4; ++i) channels_[i].set(texel[i]);
  }

  void update(llvm::function_ref<Expr(Expr, unsigned)> change) const {
    for (unsigned i = 0; i < 4; ++i) channels_[i].set(change(channels_[i].get(), i));
  }

 private:
  std::array<Mutable, 4> channels_;
};

Expr decode_srgb(Expr x) {
  return select(x <= 0.04045, x / 12.92,
                approximate_exp2(2.4 * approximate_log2((x + 0.055) / 1.055)));
}

class Sampler {
 public:
  explicit Sampler(const Operation& in)
      : image_(in),
        is_cube_(in.has("cube") || in.has("acube")),
        gives_floats_(in.type().is_floating()),
        coordinates_(in, in.type(1)) {
    std::optional<Expr> layer = coordinates_.layer;
    if (layer)
      slice_ =
          min(*layer,
              image_.level(from_bits(kU32, 0)).extent[2].as_unsigned() / (is_cube_ ? 6 : 1) - 1);
    if (is_cube_) slice_ = layer ? slice_ * 6 + project_onto_cube() : project_onto_cube();
  }

  /// Integer coordinates name a texel. Beyond the edge, it is zero.
  Texel load_texel() const {
    Image::Level level = base_level();
    Exprs indices;
    Expr is_outside = from_bits(kPred, 0);
    for (Expr index : coordinates_.axes) {
      Expr is_beyond = index.as_unsigned() >= level.extent[indices.size()].as_unsigned();
      is_outside = is_outside | is_beyond;
      indices.push_back(select(is_beyond, 0, index));
    }
    Texel texel = read(level, indices);
    for (Expr& channel : texel) channel = select(is_outside, 0, channel);
    return texel;
  }

  Texel sample(Expr detail) const {
    detail = clamp(detail + image_.field(offsetof(Descriptor, level_bias), kF32),
                   image_.field(offsetof(Descriptor, min_level), kF32),
                   image_.field(offsetof(Descriptor, max_level), kF32));
    Expr last = image_.field(offsetof(Descriptor, level_count)) - 1;
    detail = clamp(detail, 0, last.to(kF32));
    Expr blends = image_.flag(offsetof(Descriptor, linear_level_filter)) & gives_floats_;
    Expr first = floor(select(blends, detail, detail + 0.5));
    Expr weight = floor((detail - first) * kWeightScale) / kWeightScale;
    MutableTexel result({0, 0, 0, 0});
    for_each_below(select(blends, 2, 1), 1, [&](Expr step) {
      Texel texel = sample_level(image_.level(min(first.to(kU32) + step, last)));
      result.update([&](Expr lower, unsigned i) {
        return select(step == 0, texel[i],
                      fma(texel[i].as(kF32), weight, lower.as(kF32) * (1 - weight)).bits());
      });
    });
    return result.get();
  }

  /// The level of detail at which the longer gradient is one texel long.
  Expr detail_of(std::span<const Expr> along_x, std::span<const Expr> along_y) const {
    Image::Level level = base_level();
    auto squared_length = [&](std::span<const Expr> gradient) {
      Expr sum = from_bits(kF32, 0);
      for (size_t axis = 0; axis < coordinates_.axes.size(); ++axis) {
        Expr texels = (is_cube_ ? slope_on_face(gradient, axis) : gradient[axis]) *
                      level.extent[axis].to(kF32);
        sum = fma(texels, texels, sum);
      }
      return sum;
    };
    return approximate_log2(
               flush_subnormal(max(squared_length(along_x), squared_length(along_y)))) /
           2;
  }

  /// One channel of each texel that a bilinear fetch would blend.
  Texel gather(unsigned channel) const {
    Image::Level level = base_level();
    std::vector<Axis> axes = locate(level, from_bits(kPred, 1));
    auto at = [&](uint32_t corner) { return fetch(level, axes, from_bits(kU32, corner))[channel]; };
    return {at(2), at(3), at(1), at(0)};
  }

 private:
  struct Axis {
    Expr mode;
    Expr first;   ///< The index of the lower texel, at most one beyond the addressed range.
    Expr weight;  ///< Of the upper texel, in units of 1 / kWeightScale.
  };

  Image::Level base_level() const { return image_.level(from_bits(kU32, 0)); }
  Expr address_mode(size_t axis) const {
    return image_.field(offsetof(Descriptor, address_modes) + 4 * axis);
  }
  Expr has_kind(ptx::ChannelKind kind) const {
    return is(image_.field(offsetof(Descriptor, channel_kind)), kind);
  }

  /// The value for the axis along which the direction is longest.
  Expr by_axis(Expr for_x, Expr for_y, Expr for_z) const {
    auto [x, y, z] = direction_;
    return select((abs(z) >= abs(x)) & (abs(z) >= abs(y)), for_z,
                  select(abs(y) >= abs(x), for_y, for_x));
  }

  /// How fast a coordinate on the face changes with the direction, up to its sign.
  Expr slope_on_face(std::span<const Expr> gradient, size_t axis) const {
    auto major = [&](std::span<const Expr> v) { return by_axis(v[0], v[1], v[2]); };
    auto minor = [&](std::span<const Expr> v) {
      return axis == 0 ? by_axis(v[2], v[0], v[0]) : by_axis(v[1], v[2], v[1]);
    };
    Expr length = major(direction_);
    return (minor(gradient) - minor(direction_) / length * major(gradient)) / (2 * length);
  }

  /// Turns the direction into coordinates on a face, and gives that face.
  Expr project_onto_cube() {
    Expr x = coordinates_.axes[0];
    Expr y = coordinates_.axes[1];
    Expr z = coordinates_.axes[2];
    direction_ = {x, y, z};
    Expr major = by_axis(x, y, z);
    Expr s = by_axis(-z / x, x / abs(y), x / z);
    Expr t = by_axis(-y / abs(x), z / y, -y / abs(z));
    coordinates_.axes = {(s + 1) / 2, (t + 1) / 2};
    return by_axis(0, 2, 4) + (major < 0).to(kU32);
  }

  std::vector<Axis> locate(const Image::Level& level, Expr is_linear) const {
    Expr is_normalized = image_.flag(offsetof(Descriptor, normalized_coordinates)) | is_cube_;
    std::vector<Axis> axes;
    for (Expr x : coordinates_.axes) {
      Expr mode = address_mode(axes.size());
      mode = select(is_normalized | is(mode, AddressMode::Border), mode,
                    static_cast<uint32_t>(AddressMode::Clamp));
      Expr repeats = is(mode, AddressMode::Wrap) | is(mode, AddressMode::Mirror);
      Expr period = select(is(mode, AddressMode::Mirror), 2.0, 1.0);
      Expr extent = level.extent[axes.size()].to(kF32);
      Mutable texels(kF32);
      if_then(
          is_normalized,
          [&] {
            Expr u = floor(x * kCoordinateScale) / kCoordinateScale;
            texels.set(select(repeats, u - period * floor(u * (1 / period)), u) * extent);
          },
          [&] { texels.set(x); });
      x = clamp(select(is_nan(texels.get()), 0, texels.get()), -2, 2 * extent + 2);
      Expr fixed =
          floor(x * kWeightScale + select(is_linear, 0.5 - kWeightScale * 0.5, 0.0)).to(kS32);
      // Beyond a clamped edge the weight is zero, which shows in how the other weights round.
      Expr first = fixed >> kWeightBits;
      Expr is_clamped =
          is(mode, AddressMode::Clamp) & ((first < 0) | (first >= level.extent[axes.size()] - 1));
      axes.push_back({mode, first, select(is_clamped, 0, fixed & (kWeightScale - 1))});
    }
    return axes;
  }

  Texel sample_level(const Image::Level& level) const {
    Expr is_linear = image_.flag(offsetof(Descriptor, linear_filter)) & gives_floats_;
    std::vector<Axis> axes = locate(level, is_linear);
    MutableTexel result({0, 0, 0, 0});
    if_then(
        is_linear, [&] { result.set(blend(level, axes)); },
        [&] { result.set(fetch(level, axes, from_bits(kU32, 0))); });
    return result.get();
  }

  Texel blend(const Image::Level& level, std::vector<Axis> axes) const {
    Expr corners = from_bits(kU32, 1 << axes.size());
    if (axes.size() == 1 && !coordinates_.layer) {
      // The hardware samples a row at y = 0, which is half way into the border if there is one.
      Expr mode = address_mode(1);
      Expr has_border = is(mode, AddressMode::Border);
      axes.push_back({mode, -has_border.to(kS32), has_border.to(kS32) * (kWeightScale / 2)});
      corners = select(has_border, 4, corners);
    }
    MutableTexel sum({0, 0, 0, 0});
    for_each_below(corners, 1, [&](Expr corner) {
      Expr weight = weight_of(axes, corner).to(kF32) / kWeightScale;
      Texel texel = fetch(level, axes, corner);
      // A texel without weight must not bring in its infinity or NaN.
      sum.update([&](Expr old, unsigned i) {
        return select(weight == 0, old.as(kF32), fma(texel[i].as(kF32), weight, old.as(kF32)));
      });
    });
    if_then(image_.channel_bytes() < 4, [&] {
      sum.update([&](Expr value, unsigned) { return to_sixteen_bits(value.as(kF32)); });
    });
    return sum.get();
  }

  /// Bit i of `corner` picks the upper texel along axis i. The whole weight is split along z, x and
  /// y in turn, with an H100's rounding.
  static Expr weight_of(std::span<const Axis> axes, Expr corner) {
    Expr weight = from_bits(kS32, kWeightScale);
    for (unsigned axis : {2, 0, 1}) {
      if (axis >= axes.size()) continue;
      Expr half = axis == 1 ? kWeightScale / 2 - 1 + (corner & 1) : kWeightScale / 2;
      Expr upper = (weight * axes[axis].weight + half) >> kWeightBits;
      weight = select((corner >> axis & 1) != 0, upper, weight - upper);
    }
    return weight;
  }

  /// The precision with which narrow channels are filtered.
  Expr to_sixteen_bits(Expr value) const {
    Expr steps = select(has_kind(ptx::ChannelKind::Signed), 32767.0, 65535.0);
    return select(has_kind(ptx::ChannelKind::Float), widen(round_to(kF16, value)),
                  floor(fma(value, steps, 0.5)) / steps);
  }

  Texel fetch(const Image::Level& level, std::span<const Axis> axes, Expr corner) const {
    Exprs indices;
    Expr is_border = from_bits(kPred, 0);
    for (const Axis& axis : axes) {
      Expr extent = level.extent[indices.size()];
      Expr index = axis.first + (corner >> indices.size() & 1);
      Expr wrapped =
          select(index < 0, index + extent, select(index >= extent, index - extent, index));
      Expr mirrored = min(index, 2 * extent - 1 - index);
      is_border = is_border | (is(axis.mode, AddressMode::Border) &
                               (index.as_unsigned() >= extent.as_unsigned()));
      index = select(is(axis.mode, AddressMode::Wrap), wrapped,
                     select(is(axis.mode, AddressMode::Mirror), mirrored, index));
      indices.push_back(clamp(index, 0, extent - 1));
    }
    Texel texel = read(level, indices);
    for (unsigned i = 0; i < 4; ++i) {
      Expr border = select(i < image_.channel_count(),
                           image_.field(offsetof(Descriptor, border) + 4 * i, kB32), 0);
      texel[i] = select(is_border, border, texel[i]);
    }
    return texel;
  }

  /// Each channel has a load of its own, so that LLVM drops those that the kernel ignores.
  Texel read(const Image::Level& level, std::span<const Expr> indices) const {
    Expr address =
        level.address(indices[0] * image_.texel_bytes(), indices.size() > 1 ? indices[1] : Expr(),
                      indices.size() > 2 ? indices[2] : slice_);
    Expr bytes = image_.channel_bytes();
    Expr count = image_.channel_count();
    auto channel_address = [&](unsigned i) {
      return address + (select(i < count, i, 0) * bytes).to(kU64);
    };
    MutableTexel texel({0, 0, 0, 0});
    if_then(
        bytes == 4,
        [&] {
          texel.update([&](Expr, unsigned i) {
            return load(Pointer::from_address(channel_address(i), ir::kGlobal), kB32);
          });
        },
        [&] {
          texel.update(
              [&](Expr, unsigned i) { return read_narrow(channel_address(i), bytes * 8); });
          if_then(image_.flag(offsetof(Descriptor, srgb)), [&] {
            texel.update(
                [](Expr value, unsigned i) { return i < 3 ? decode_srgb(value.as(kF32)) : value; });
          });
        });
    texel.update(
        [&](Expr value, unsigned i) { return i == 0 ? value : select(i < count, value, 0); });
    return texel.get();
  }

  /// Takes a channel of 8 or 16 bits out of the aligned word around it.
  Expr read_narrow(Expr address, Expr width) const {
    Expr word = load(Pointer::from_address(address & -4, ir::kGlobal), kU32);
    Expr at_top = word >> (address & 3) * 8 << ((32 - width) & 31);
    Expr is_signed = has_kind(ptx::ChannelKind::Signed);
    Expr value =
        select(is_signed, at_top.as_signed() >> ((32 - width) & 31), at_top >> ((32 - width) & 31));
    if (!gives_floats_) return value;
    Expr greatest = (1 << ((width - is_signed.to(kU32)) & 31)) - 1;
    Expr normalized = clamp(value.to(kF32) / greatest.to(kF32), -1, 1);
    value =
        select(image_.flag(offsetof(Descriptor, normalized_values)), normalized.as_signed(), value);
    return select(has_kind(ptx::ChannelKind::Float), widen(at_top.piece(kF16, 1)).as_signed(),
                  value);
  }

  Image image_;
  bool is_cube_;
  bool gives_floats_;
  Coordinates coordinates_;
  /// On a cube.
  std::array<Expr, 3> direction_;
  /// The layer and the face together, or null.
  Expr slice_;
};

void deliver(const Operation& in, const Texel& texel) {
  Exprs values(texel.begin(), texel.end());
  if (in.type().lane() == kF16) {
    for (Expr& value : values) value = round_to(kF16, value.as(kF32));
  }
  if (in.type().lanes == 2)
    values = {concatenate(values[0], values[1]), concatenate(values[2], values[3])};
  if (values.size() != in.vector_length()) throw UserError("a texel has four channels");
  in.set_vector("d", values);
  in.set("is_resident", 1);
}

void lift_tex(const Operation& in) {
  Sampler sampler(in);
  if (in.type(1) == kS32) return deliver(in, sampler.load_texel());
  if (in.has("level")) return deliver(in, sampler.sample(in["detail"]));
  if (!in.has("grad")) return deliver(in, sampler.sample(from_bits(kF32, 0)));
  size_t length = in.has("1d") || in.has("a1d") ? 1 : in.has("2d") || in.has("a2d") ? 2 : 4;
  deliver(in, sampler.sample(
                  sampler.detail_of(in.get_vector("dx", length), in.get_vector("dy", length))));
}

void lift_tld4(const Operation& in) {
  deliver(in, Sampler(in).gather(in.has("r") ? 0 : in.has("g") ? 1 : in.has("b") ? 2 : 3));
}

Expr lift_query(const Operation& in) {
  Image image(in);
  Expr levels = image.field(offsetof(Descriptor, level_count));
  if (in.has("num_mipmap_levels")) return levels;
  if (in.has("normalized_coords")) return image.field(offsetof(Descriptor, normalized_coordinates));
  Image::Level level =
      image.level(in.has("level") ? min(in["level"], levels - 1) : from_bits(kU32, 0));
  return level.extent[in.has("width") ? 0 : in.has("height") ? 1 : 2];
}

constexpr std::string_view kChannels = "u32 s32 f32 f16 f16x2";

constexpr Form kForms[] = {
    {"tex{.base}.$geometry.v2|v4.T.s32 {d|is_resident}, [image]", kChannels, lift_tex},
    {"tex{.base}.$geometry|cube|acube.v2|v4.T.f32 {d|is_resident}, [image]", kChannels, lift_tex},
    {"tex.level.$geometry|cube|acube.v2|v4.T.f32 {d|is_resident}, [image], detail:f32", kChannels,
     lift_tex},
    {"tex.grad.$geometry|cube|acube.v2|v4.T.f32 {d|is_resident}, [image], dx*:f32, dy*:f32",
     kChannels, lift_tex},
    {"tld4.r|g|b|a.2d|a2d|cube|acube.v4.T.f32 {d|is_resident}, [image]", "u32 s32 f32", lift_tld4},
    {"txq.width|height|depth|array_size|normalized_coords|num_mipmap_levels.b32 d, [image]", "",
     lift_query},
    {"txq.level.width|height|depth.b32 d, [image], level", "", lift_query},
    {"suq.width|height|depth|array_size.b32 d, [image]", "", lift_query},
    refuse("tex.2dms|a2dms...", "multisample textures"),
};

}  // namespace

constinit const Family families::kTexture = {"Textures", kForms};

}  // namespace heddle::lift

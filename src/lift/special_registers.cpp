#include "lift/special_registers.h"

#include "support/error.h"

namespace heddle::lift {
namespace {

/// Every cluster is one block.
constexpr std::pair<std::string_view, Builtin> kCoordinates[] = {
    {"%tid", Builtin::ThreadIndex},      {"%ntid", Builtin::BlockSize},
    {"%ctaid", Builtin::BlockIndex},     {"%nctaid", Builtin::GridSize},
    {"%clusterid", Builtin::BlockIndex}, {"%nclusterid", Builtin::GridSize}};

constexpr std::pair<std::string_view, uint32_t> kConstants[] = {
    {"%nwarpid", 64},         {"%is_explicit_cluster", 0}, {"%cluster_ctarank", 0},
    {"%cluster_nctarank", 1}, {"%cluster_ctaid.x", 0},     {"%cluster_ctaid.y", 0},
    {"%cluster_ctaid.z", 0},  {"%cluster_nctaid.x", 1},    {"%cluster_nctaid.y", 1},
    {"%cluster_nctaid.z", 1}};

constexpr std::pair<std::string_view, Builtin> kFacts[] = {
    {"%laneid", Builtin::LaneIndex},
    {"%smid", Builtin::ProcessorIndex},
    {"%nsmid", Builtin::ProcessorCount},
    {"%gridid", Builtin::LaunchId},
    {"%dynamic_smem_size", Builtin::DynamicSharedSize},
    {"%clock", Builtin::Nanoseconds},
    {"%clock64", Builtin::Nanoseconds},
    {"%globaltimer", Builtin::Nanoseconds},
    {"%globaltimer_lo", Builtin::Nanoseconds}};

Expr own_lane_bit() { return 1 << builtin(Builtin::LaneIndex); }

}  // namespace

Expr linear_thread_index() {
  auto index = [](int axis) { return builtin(Builtin::ThreadIndex, {axis}); };
  auto size = [](int axis) { return builtin(Builtin::BlockSize, {axis}); };
  return (index(2) * size(1) + index(1)) * size(0) + index(0);
}

Expr read_special_register(std::string_view name, const ptx::Kernel& kernel) {
  for (auto [prefix, source] : kCoordinates) {
    if (!name.starts_with(prefix)) continue;
    std::string_view component = name.substr(prefix.size());
    if (component == ".x" || component == ".y" || component == ".z")
      return builtin(source, {component[1] - 'x'});
  }
  for (auto [known, source] : kFacts) {
    if (name == known) return builtin(source);
  }
  for (auto [known, value] : kConstants) {
    if (name == known) return from_bits(kU32, value);
  }
  if (name == "%warpid") return linear_thread_index() / kWarpSize;
  if (name == "%lanemask_eq") return own_lane_bit();
  if (name == "%lanemask_lt") return own_lane_bit() - 1;
  if (name == "%lanemask_le") return own_lane_bit() * 2 - 1;
  if (name == "%lanemask_ge") return -own_lane_bit();
  if (name == "%lanemask_gt") return -own_lane_bit() * 2;
  if (name == "%clock_hi" || name == "%globaltimer_hi") return builtin(Builtin::Nanoseconds) >> 32;
  if (name == "%total_smem_size")
    return builtin(Builtin::DynamicSharedSize) + kernel.dynamic_shared_offset;
  throw UserError("Heddle does not support the special register {}", name);
}

}  // namespace heddle::lift

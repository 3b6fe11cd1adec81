#include "ptx/opcodes.h"

#include <algorithm>
#include <unordered_set>

namespace heddle::ptx {
namespace {

constexpr std::string_view kOpcodes[] = {
    "abs",          "activemask",    "add",       "addc",       "alloca",
    "and",          "applypriority", "atom",      "bar",        "barrier",
    "bfe",          "bfi",           "bfind",     "bmsk",       "bra",
    "brev",         "brkpt",         "brx",       "call",       "clusterlaunchcontrol",
    "clz",          "cnot",          "copysign",  "cos",        "cp",
    "createpolicy", "cvt",           "cvta",      "discard",    "div",
    "dp2a",         "dp4a",          "elect",     "ex2",        "exit",
    "fence",        "fma",           "fns",       "getctarank", "griddepcontrol",
    "isspacep",     "istypep",       "ld",        "ldmatrix",   "ldu",
    "lg2",          "lop3",          "mad",       "mad24",      "madc",
    "mapa",         "match",         "max",       "mbarrier",   "membar",
    "min",          "mma",           "mov",       "movmatrix",  "mul",
    "mul24",        "multimem",      "nanosleep", "neg",        "not",
    "or",           "pmevent",       "popc",      "prefetch",   "prefetchu",
    "prmt",         "rcp",           "red",       "redux",      "rem",
    "ret",          "rsqrt",         "sad",       "selp",       "set",
    "setmaxnreg",   "setp",          "shf",       "shfl",       "shl",
    "shr",          "sin",           "slct",      "sqrt",       "st",
    "stackrestore", "stacksave",     "stmatrix",  "sub",        "subc",
    "suld",         "suq",           "sured",     "sust",       "szext",
    "tanh",         "tcgen05",       "tensormap", "testp",      "tex",
    "tld4",         "trap",          "txq",       "vabsdiff",   "vabsdiff2",
    "vabsdiff4",    "vadd",          "vadd2",     "vadd4",      "vavrg2",
    "vavrg4",       "vmad",          "vmax",      "vmax2",      "vmax4",
    "vmin",         "vmin2",         "vmin4",     "vote",       "vset",
    "vset2",        "vset4",         "vshl",      "vshr",       "vsub",
    "vsub2",        "vsub4",         "wgmma",     "wmma",       "xor"};
static_assert(std::ranges::is_sorted(kOpcodes));

/// Without the number that ends some: `%clock64`, `%envreg3`, `%pm0_64`.
constexpr std::string_view kSpecialRegisters[] = {"%aggr_smem_size",
                                                  "%clock",
                                                  "%clock_hi",
                                                  "%cluster_ctaid",
                                                  "%cluster_ctarank",
                                                  "%cluster_nctaid",
                                                  "%cluster_nctarank",
                                                  "%clusterid",
                                                  "%ctaid",
                                                  "%current_graph_exec",
                                                  "%dynamic_smem_size",
                                                  "%envreg",
                                                  "%globaltimer",
                                                  "%globaltimer_hi",
                                                  "%globaltimer_lo",
                                                  "%gridid",
                                                  "%is_explicit_cluster",
                                                  "%laneid",
                                                  "%lanemask_eq",
                                                  "%lanemask_ge",
                                                  "%lanemask_gt",
                                                  "%lanemask_le",
                                                  "%lanemask_lt",
                                                  "%nclusterid",
                                                  "%nctaid",
                                                  "%nsmid",
                                                  "%ntid",
                                                  "%nwarpid",
                                                  "%pm",
                                                  "%reserved_smem_offset_begin",
                                                  "%reserved_smem_offset_cap",
                                                  "%reserved_smem_offset_end",
                                                  "%smid",
                                                  "%tid",
                                                  "%total_smem_size",
                                                  "%warpid"};
static_assert(std::ranges::is_sorted(kSpecialRegisters));

}  // namespace

std::span<const std::string_view> all_opcodes() { return kOpcodes; }

bool is_opcode(std::string_view name) {
  // Never destroyed, because a program's static destructors may load modules.
  static const auto* const opcodes =
      new std::unordered_set(std::begin(kOpcodes), std::end(kOpcodes));
  return opcodes->contains(name);
}

bool is_special_register(std::string_view name) {
  return std::ranges::binary_search(kSpecialRegisters,
                                    name.substr(0, name.find_first_of("0123456789")));
}

}  // namespace heddle::ptx

#include "profile/observer/kernel_plan.h"

#include <algorithm>
#include <set>

#include "observe/source_map.h"
#include "profile/merge_accesses.h"
#include "profile/mnemonic.h"
#include "support/demangle.h"

namespace heddle::profile {
namespace {

using events::SiteKind;
using Role = SitePlan::Role;

void count_instruction(const ptx::Instruction& instruction, Counts& counts) {
  Mnemonic name(instruction);
  if (name.is("mov cvta") || name.has("param")) return;
  counts[kWarpInstructions] += 1;
  counts[kThreadInstructions] += 1;
  if (name.is("bar barrier") && !name.has("warp")) counts[kBarriers] += 1;
  if (name.is("ld st") && name.has("local")) counts[kLocalAccesses] += 1;
  if (name.is("mma wmma") && name.has("mma"))
    counts[kMatrixOperations] += 2 * name.matrix_volume() / kWarpSize;

  std::optional<ptx::Type> type = name.type();
  if (!type || !type->is_floating() ||
      !name.is("add sub mul fma mad div rcp sqrt rsqrt sin cos ex2 lg2 tanh")) {
    return;
  }
  unsigned bits = type->lane().bits;
  Tally tally = bits == 64 ? kDoubleOperations : bits == 32 ? kFloatOperations : kHalfOperations;
  counts[tally] += type->lanes * (name.is("fma mad") ? 2 : 1);
}

void count_mentions(std::span<const ptx::Operand> operands, std::vector<unsigned>& mentions) {
  for (const ptx::Operand& operand : operands) {
    if (operand.kind == ptx::Operand::Register) ++mentions[operand.id];
    count_mentions(operand.parts, mentions);
  }
}

/// The GPU's assembler narrows a load of four elements, if no more than two of them are used.
void narrow_load(const ptx::Instruction& load, const std::vector<unsigned>& mentions,
                 SitePlan& access) {
  uint8_t element = access.size / 4;
  std::vector<uint8_t> used;
  for (uint8_t offset = 0; const ptx::Operand& result : load.operands.front().parts) {
    if (result.kind == ptx::Operand::Register && mentions[result.id] > 1) used.push_back(offset);
    offset += element;
  }
  if (used.empty() || used.size() > 2) return;
  bool is_pair = used.size() == 2 && (used[0] ^ used[1]) == element;
  access.size = is_pair ? 2 * element : element;
  access.parts.assign(used.begin(), is_pair ? used.begin() + 1 : used.end());
}

class Planner {
 public:
  Planner(const events::KernelCode& code, KernelPlan& plan)
      : plan_(plan), sources_(code), merged_(merge_shared_accesses(*code.module, *code.kernel)) {
    for (ptx::FunctionId id : code.kernel->reached) {
      const ptx::Function& function = code.module->functions[id];
      std::vector<unsigned>& mentions = mentions_[function.line];
      mentions.resize(std::max(mentions.size(), function.registers.size()));
      for (const ptx::Instruction& instruction : function.instructions) {
        instructions_.emplace(instruction.line, &instruction);
        count_mentions(instruction.operands, mentions);
      }
    }
    for (const events::Site& site : code.sites) {
      if (site.kind == SiteKind::BasicBlock) block_lines_.insert(site.ptx_line);
    }
  }

  SitePlan plan(const events::Site& site) {
    SitePlan result = {.site = site};
    if (site.kind == SiteKind::BasicBlock) plan_block(result);
    if (site.kind == SiteKind::Load || site.kind == SiteKind::Store ||
        site.kind == SiteKind::Atomic) {
      plan_access(result);
    }
    return result;
  }

  /// The first of its lines that has code.
  SourceLine source_of(const ptx::Function& function) const {
    // The prologue has no chain, and borrows a line that may be an inlined function's.
    auto rank = [](const container::Frame& frame) {
      return std::pair(frame.function.empty(), frame.line);
    };
    std::optional<container::Frame> first;
    for (const ptx::Instruction& instruction : function.instructions) {
      container::CallChain chain = sources_.find(instruction.line);
      if (chain.empty() || chain.back().line == 0) continue;
      if (!first || rank(chain.back()) < rank(*first)) first = chain.back();
    }
    return first ? SourceLine{first->file, first->line} : SourceLine();
  }

 private:
  /// An instruction that the optimizer has made from several lines counts with the one before it.
  uint32_t line_index(uint32_t ptx_line) {
    SourceLine source;
    for (auto after = instructions_.upper_bound(ptx_line);
         source.line == 0 && after != instructions_.begin() && plan_.source.line != 0; --after) {
      container::CallChain chain = sources_.find(std::prev(after)->first);
      if (chain.empty()) continue;
      const container::Frame& frame = container::user_frame(chain);
      source = {frame.file, frame.line};
    }
    if (source.line == 0) source = plan_.source;
    auto [entry, is_new] = line_indices_.try_emplace(source, plan_.lines.size());
    if (is_new) plan_.lines.push_back(source);
    return entry->second;
  }

  void plan_block(SitePlan& block) {
    block.role = Role::Block;
    auto next = block_lines_.upper_bound(block.site.ptx_line);
    auto end = next == block_lines_.end() ? instructions_.end() : instructions_.lower_bound(*next);
    for (auto at = instructions_.lower_bound(block.site.ptx_line); at != end; ++at) {
      const ptx::Instruction& instruction = *at->second;
      block.line = line_index(instruction.line);
      count_instruction(instruction, block.work[block.line]);
      Mnemonic name(instruction);
      if (!name.is("bra brx ret exit")) continue;
      block.ends_in_choice = instruction.guard != nullptr || name.is("brx");
      block.work[block.line][kBranches] += block.ends_in_choice ? 1 : 0;
      break;
    }
    for (const auto& [line, work] : block.work) block.instructions += work[kWarpInstructions];
  }

  void plan_access(SitePlan& access) {
    const events::Site& site = access.site;
    access.role = Role::Uncounted;
    access.size = site.size;
    access.line = line_index(site.ptx_line);
    // Inline assembly may put several instructions on a line.
    auto [first, last] = instructions_.equal_range(site.ptx_line);
    auto found = std::find_if(first, last, [](const auto& entry) {
      return Mnemonic(*entry.second).is("ld ldu st atom red cp ldmatrix stmatrix wmma");
    });
    if (found == last || site.is_image) return;

    Mnemonic name(*found->second);
    // An asynchronous copy passes by the registers, and by the counters of shared memory.
    if (name.is("cp") && (name.has("bulk") || site.space != events::Space::Global)) return;
    access.role = Role::Counted;
    ptx::Type type = name.type().value_or(ptx::kB32);
    bool moves_sums = (name.has("c") || name.has("d")) && site.size == type.bytes();
    access.is_halved = name.is("wmma ldmatrix stmatrix") && (site.size == 2 || moves_sums);
    access.is_retried = site.kind == SiteKind::Atomic && !name.has("cas") && !name.has("exch") &&
                        (type.is_floating() || type.bits == 64);
    if (name.is("ld") && name.has("v4") && site.size == 16)
      narrow_load(*found->second, std::prev(mentions_.upper_bound(site.ptx_line))->second, access);
    auto merged = merged_.find(found->second);
    if (merged == merged_.end() || std::next(first) != last) return;
    if (merged->second == 0) {
      access.role = Role::Merged;
    } else {
      access.size = merged->second;
    }
  }

  KernelPlan& plan_;
  observe::SourceMap sources_;
  MergedSizes merged_;
  std::multimap<uint32_t, const ptx::Instruction*> instructions_;
  /// For the function that begins at each line: how often it names each register.
  std::map<uint32_t, std::vector<unsigned>> mentions_;
  std::set<uint32_t> block_lines_;
  std::map<SourceLine, uint32_t> line_indices_;
};

}  // namespace

KernelPlan::KernelPlan(const events::KernelCode& code)
    : name(demangle(code.kernel->name)),
      static_shared_bytes(code.kernel->static_shared_size),
      local_bytes(code.kernel->local_size) {
  Planner planner(code, *this);
  source = planner.source_of(code.module->functions[code.kernel->function]);
  for (const events::Site& site : code.sites) sites.push_back(planner.plan(site));
}

}  // namespace heddle::profile

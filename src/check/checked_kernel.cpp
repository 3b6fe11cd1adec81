#include "check/checked_kernel.h"

#include "ptx/module.h"
#include "support/demangle.h"

namespace heddle::check {
namespace {

struct Known {
  std::mutex mutex;
  std::map<const ptx::Module*, observe::SourceMap> modules;
  std::map<const ptx::Kernel*, CheckedKernel> kernels;
};

/// A variable in a function is mangled with that function's whole signature.
std::string source_name(const ptx::Variable& variable) {
  std::string name = demangle(variable.name);
  size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

Origin origin_of(const container::CallChain& chain) {
  Origin origin = Origin::Other;
  for (const container::Frame& frame : chain) {
    auto is_in = [&](std::string_view folder) {
      return frame.file.find(folder) != std::string::npos;
    };
    if (is_in("/include/cccl/cub/") || is_in("/include/cccl/thrust/")) return Origin::Cccl;
    if (is_in("/heddle/groups/barriers.h") && frame.function == "acquire")
      return Origin::GridBarrierClaim;
    if (is_in("/include/cccl/")) {
      origin = is_in("atomic") ? Origin::CcclAtomic : Origin::Cccl;
    } else if (!frame.in_library) {
      break;
    }
  }
  return origin;
}

void add_variables(const ptx::Module& module, std::byte* data) {
  for (const ptx::Variable& variable : module.variables) {
    if (!variable.is_in_data_segment() || variable.size == 0) continue;
    auto object = std::make_shared<Object>(
        variable.space == ptx::Space::Const ? Object::Sort::Constant : Object::Sort::Variable,
        address_of(data) + variable.offset, variable.size);
    object->name = source_name(variable);
    if (variable.is_managed) object->allocation.kind = events::MemoryKind::Managed;
    object->shadow = std::vector<ShadowPage>(variable.size / ShadowPage::kBytes + 1);
    lasting<AddressSpace>().add(object);
  }
}

}  // namespace

const CheckedKernel& CheckedKernel::of(const events::GridInfo& grid) {
  const events::KernelCode& code = grid.code;
  auto& known = lasting<Known>();
  std::scoped_lock lock(known.mutex);
  auto [module, is_new_module] = known.modules.try_emplace(code.module, code);
  if (is_new_module) add_variables(*code.module, grid.module_data);
  auto [entry, is_new] = known.kernels.try_emplace(code.kernel);
  CheckedKernel& kernel = entry->second;
  if (!is_new) return kernel;

  kernel = {.number = static_cast<uint32_t>(known.kernels.size()),
            .name = demangle(code.kernel->name),
            .sites = {code.sites.begin(), code.sites.end()},
            .source = &module->second,
            .dynamic_shared_offset = code.kernel->dynamic_shared_offset,
            .is_annotated = code.module->symbols.contains("__heddle_annotate")};
  for (const events::Site& site : kernel.sites) {
    if (site.order != events::Order::Plain && site.scope == events::Scope::Block &&
        site.space != events::Space::Shared)
      any_has_block_scope = true;
    kernel.origins.push_back(origin_of(kernel.source->find(site.ptx_line)));
  }
  for (auto [id, offset] : code.kernel->shared_offsets) {
    const ptx::Variable& variable = code.module->variables[id];
    if (variable.is_extern) continue;
    kernel.static_shared.push_back(
        std::make_shared<Object>(Object::Sort::Shared, offset, variable.size));
    kernel.static_shared.back()->name = source_name(variable);
  }
  if (!kernel.is_annotated && !kernel.sites.empty()) {
    add_warning("kernel '" + kernel.name +
                "' has only optimized PTX: bugs that the optimizer has erased, divergent barriers, "
                "and overruns into other objects are not found in it");
  }
  return kernel;
}

}  // namespace heddle::check

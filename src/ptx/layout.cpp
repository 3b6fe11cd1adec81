#include "ptx/layout.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "ptx/parse.h"
#include "support/error.h"

namespace heddle::ptx {
namespace {

constexpr uint64_t align_up(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

/// Hands out the bytes of one kind of memory in order.
struct Region {
  std::string_view owner;
  std::string_view description;
  uint64_t limit;
  uint64_t size = 0;

  uint64_t place(const Variable& variable, uint32_t least_alignment = 1) {
    uint64_t offset = align_up(size, std::max(variable.alignment, least_alignment));
    size = offset + variable.size;
    if (size > limit) {
      throw UserError("PTX line {}: with '{}', {} needs {} bytes of {}, and the limit is {}",
                      variable.line, variable.name, owner, size, description, limit);
    }
    return offset;
  }
};

void check_relocations(const Module& module, const Variable& variable) {
  for (const Relocation& relocation : variable.relocations) {
    if (relocation.target.kind != Operand::Variable) continue;
    const Variable& target = module.variables[relocation.target.id];
    if (!target.is_in_data_segment()) {
      throw UserError(
          "PTX line {}: the initialiser of '{}' needs the address of '{}', which is not a global "
          "or constant variable of this module",
          variable.line, variable.name, target.name);
    }
  }
}

std::vector<FunctionId> find_reached(const Module& module, FunctionId kernel) {
  std::vector<FunctionId> reached = {kernel};
  std::unordered_set<FunctionId> seen = {kernel};
  auto reach = [&](FunctionId id) {
    if (module.functions[id].is_defined && !module.functions[id].is_kernel &&
        seen.insert(id).second)
      reached.push_back(id);
  };
  bool follows_pointers = false;
  for (size_t next = 0; next < reached.size();) {
    const Function& function = module.functions[reached[next++]];
    for (FunctionId callee : function.callees) reach(callee);
    if (!function.calls_indirectly || follows_pointers) continue;
    follows_pointers = true;
    for (FunctionId id = 0; id < module.functions.size(); ++id) {
      if (module.functions[id].is_address_taken) reach(id);
    }
  }
  return reached;
}

}  // namespace

void lay_out_data(Module& module) {
  // Programs get away with wide accesses to arrays of narrow types, as they do with allocations.
  constexpr uint32_t kLeastAlignment = 16;
  Region data{"the module", "global memory", kMaxDataBytes};
  Region constants{"the module", "constant memory", kMaxConstantBytes};
  module.data_alignment = kLeastAlignment;
  for (Variable& variable : module.variables) {
    if (!variable.is_in_data_segment()) continue;
    check_relocations(module, variable);
    variable.offset = data.place(variable, kLeastAlignment);
    module.data_alignment = std::max(module.data_alignment, variable.alignment);
    if (variable.space == Space::Const) constants.place(variable);
  }
  module.data_size = data.size;
  module.constant_size = constants.size;
}

void lay_out_kernel(Module& module, Kernel& kernel) {
  Region parameters{kernel.name, "parameters", kMaxParameterBytes};
  for (const Operand& operand : module.functions[kernel.function].parameters) {
    Variable& parameter = module.variables[operand.id];
    parameter.offset = parameters.place(parameter);
    kernel.parameters.push_back(
        {static_cast<uint32_t>(parameter.offset), static_cast<uint32_t>(parameter.size)});
  }
  kernel.parameter_size = parameters.size;

  kernel.reached = find_reached(module, kernel.function);
  std::set<VariableId> used;
  for (FunctionId id : kernel.reached)
    used.insert(module.functions[id].variables.begin(), module.functions[id].variables.end());

  Region shared{kernel.name, "static shared memory", kMaxStaticSharedBytes};
  Region local{kernel.name, "local memory", kMaxLocalBytes};
  std::vector<VariableId> dynamic;
  uint32_t dynamic_alignment = 16;
  for (VariableId id : used) {
    const Variable& variable = module.variables[id];
    if (variable.space == Space::Local) local.place(variable);
    if (variable.space != Space::Shared) continue;
    if (variable.is_extern) {
      dynamic.push_back(id);
      dynamic_alignment = std::max(dynamic_alignment, variable.alignment);
    } else {
      kernel.shared_offsets[id] = shared.place(variable);
    }
  }
  kernel.local_size = local.size;
  kernel.static_shared_size = shared.size;
  kernel.dynamic_shared_offset = align_up(shared.size, dynamic_alignment);
  for (VariableId id : dynamic) kernel.shared_offsets[id] = kernel.dynamic_shared_offset;
}

}  // namespace heddle::ptx

#include "ptx/module.h"

#include <algorithm>
#include <cstring>

#include "ptx/lexer.h"

namespace heddle::ptx {

const Kernel* Module::find_kernel(std::string_view name) const {
  auto found = std::ranges::find(kernels, name, &Kernel::name);
  return found == kernels.end() ? nullptr : &*found;
}

const Variable* Module::find_variable(std::string_view name) const {
  auto found = symbols.find(name);
  if (found == symbols.end() || found->second.kind != Operand::Variable) return nullptr;
  const Variable& variable = variables[found->second.id];
  return variable.is_in_data_segment() ? &variable : nullptr;
}

void Module::initialize_data(std::byte* base) const {
  for (const Variable& variable : variables) {
    if (!variable.is_in_data_segment()) continue;
    std::ranges::copy(variable.initial_bytes, base + variable.offset);
    for (const Relocation& relocation : variable.relocations) {
      const Operand& target = relocation.target;
      uint64_t address = target.kind == Operand::Function
                             ? function_address(target.id)
                             : reinterpret_cast<uint64_t>(base) + variables[target.id].offset;
      address = (address + target.value) >> 8 * relocation.first_byte;
      std::memcpy(base + variable.offset + relocation.offset, &address, relocation.size);
    }
  }
}

std::optional<SourceLocation> Module::source_location(uint32_t ptx_line) const {
  auto after = std::ranges::upper_bound(line_table, ptx_line, {}, &LineEntry::ptx_line);
  if (after == line_table.begin()) return std::nullopt;
  const LineEntry& entry = *std::prev(after);
  auto file = files.find(entry.file);
  if (entry.line == 0 || file == files.end()) return std::nullopt;
  return SourceLocation{file->second, entry.line, entry.column};
}

std::string Module::quote(const Instruction& instruction) const {
  std::string_view rest = text().substr(instruction.mnemonic.data() - text().data());
  return excerpt(rest.substr(0, rest.find(';')));
}

}  // namespace heddle::ptx

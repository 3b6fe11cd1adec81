// A parsed PTX module, and everything about it that can be known without compiling it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/syntax.h"
#include "support/dim3.h"

namespace heddle::ptx {

enum class Space : uint8_t { Generic, Global, Const, Shared, Local, Param };

/// A part of an initialiser that is an address.
struct Relocation {
  uint64_t offset = 0;  ///< Within the variable.
  Operand target;       ///< A Variable or a Function.
  uint8_t size = 8;
  uint8_t first_byte = 0;  ///< `0xFF00(x)` is one byte of the address: the second.
};

struct Variable {
  std::string_view name;
  Space space = Space::Global;
  uint32_t line = 0;
  uint64_t size = 0;
  uint32_t alignment = 1;
  /// A global or constant variable's place in the data segment; a kernel parameter's among them.
  uint64_t offset = 0;
  bool is_managed = false;
  /// Declared but not defined. In shared memory, this is the dynamic part.
  bool is_extern = false;
  /// A `.texref` or `.surfref`: eight bytes that hold the handle of a texture or surface object.
  bool is_image_reference = false;
  /// The bytes beyond these are zero.
  std::vector<std::byte> initial_bytes;
  std::vector<Relocation> relocations;

  bool is_in_data_segment() const {
    return (space == Space::Global || space == Space::Const) && !is_extern;
  }
};

struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct Kernel {
  std::string_view name;
  FunctionId function = 0;

  std::vector<Parameter> parameters;
  uint32_t parameter_size = 0;

  uint32_t static_shared_size = 0;
  uint32_t dynamic_shared_offset = 0;
  /// Of one thread, counting each function that the kernel reaches once.
  uint64_t local_size = 0;

  std::optional<Dim3> max_block_size;       ///< `.maxntid`: only its volume matters.
  std::optional<Dim3> required_block_size;  ///< `.reqntid`
  /// The kernel asks for clusters of several blocks.
  bool needs_clusters = false;

  /// The functions that it may run, itself first.
  std::vector<FunctionId> reached;
  std::unordered_map<VariableId, uint32_t> shared_offsets;
};

/// What a `.loc` says.
struct SourceLocation {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// The value of a pointer to a function. It points to no memory.
constexpr uint64_t function_address(FunctionId function) { return (uint64_t{function} + 1) * 16; }

struct Module {
  /// From `ptx_line` on, instructions come from this place; from nowhere if `line` is zero.
  struct LineEntry {
    uint32_t ptx_line, file, line, column;
  };

  /// What the views and spans in the module point into.
  struct Storage {
    std::string text;
    std::pmr::monotonic_buffer_resource arena;
  };

  std::unique_ptr<Storage> storage;
  unsigned version = 0;  ///< 85 for `.version 8.5`.
  unsigned target = 0;   ///< 90 for `.target sm_90a`.

  std::vector<Kernel> kernels;
  std::vector<Function> functions;
  /// Of every space and scope.
  std::vector<Variable> variables;

  /// One segment holds the global, constant and managed variables.
  uint64_t data_size = 0;
  uint32_t data_alignment = 1;
  /// The bytes of it that constant variables take.
  uint64_t constant_size = 0;

  std::unordered_map<uint32_t, std::string> files;
  std::vector<LineEntry> line_table;
  /// The Variable or Function that each name at module scope stands for.
  std::unordered_map<std::string_view, Operand> symbols;

  std::string_view text() const { return storage->text; }

  /// Null if there is none.
  const Kernel* find_kernel(std::string_view name) const;

  /// Null unless the data segment has a variable of that name.
  const Variable* find_variable(std::string_view name) const;

  /// Writes the initialisers into the data segment at `base`, which must be all zeros before.
  void initialize_data(std::byte* base) const;

  std::optional<SourceLocation> source_location(uint32_t ptx_line) const;

  /// An instruction as it is written, on one line, for messages.
  std::string quote(const Instruction& instruction) const;
};

}  // namespace heddle::ptx

#include "runtime/registry.h"

#include <mutex>
#include <unordered_map>

#include "container/container.h"
#include "runtime/context.h"

namespace heddle::runtime {
namespace {

using SymbolTable = std::unordered_multimap<const void*, Symbol>;

/// A template's kernel is registered once by each object file that instantiates it, hence
/// multimaps.
struct Registry {
  std::mutex mutex;
  std::unordered_map<void**, std::shared_ptr<Image>> images;
  SymbolTable kernels;
  SymbolTable variables;
};

Registry& registry() {
  static auto* registry = new Registry;  // Outlives every static destructor.
  return *registry;
}

void add_symbol(SymbolTable& table, void** handle, const void* address, const char* name) {
  std::lock_guard lock(registry().mutex);
  table.emplace(address, Symbol{registry().images.at(handle), name});
}

std::shared_ptr<Image> find_image(void** handle) {
  std::lock_guard lock(registry().mutex);
  return registry().images.at(handle);
}

}  // namespace

std::optional<Symbol> find_kernel(const void* address) {
  std::lock_guard lock(registry().mutex);
  auto found = registry().kernels.find(address);
  if (found == registry().kernels.end()) return std::nullopt;
  return found->second;
}

std::optional<Symbol> find_variable(const void* address) {
  if (!address) return std::nullopt;
  std::lock_guard lock(registry().mutex);
  auto found = registry().variables.find(address);
  if (found != registry().variables.end()) return found->second;
  for (const auto& [handle, image] : registry().images) {
    for (const ManagedVariable& variable : image->managed_variables) {
      if (*variable.host_pointer == address) return Symbol{image, variable.name};
    }
  }
  return std::nullopt;
}

}  // namespace heddle::runtime

using namespace heddle::runtime;

// The compiler puts calls of these in each object file's constructor and destructor.
// It passes further arguments, which say nothing that the PTX does not.
#pragma GCC visibility push(default)
extern "C" {

void** __cudaRegisterFatBinary(const heddle::container::Wrapper* wrapper) {
  auto image = std::make_shared<Image>();
  image->container = wrapper->container;
  void** handle = reinterpret_cast<void**>(image.get());
  std::lock_guard lock(registry().mutex);
  registry().images.emplace(handle, std::move(image));
  return handle;
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaRegisterFunction(void** handle, const void* stub, const char* /*unused*/,
                            const char* name) {
  add_symbol(registry().kernels, handle, stub, name);
}

void __cudaRegisterVar(void** handle, const void* stand_in, const char* /*unused*/,
                       const char* name) {
  add_symbol(registry().variables, handle, stand_in, name);
}

void __cudaRegisterTexture(void** handle, const void* reference, const char* /*unused*/,
                           const char* name) {
  add_symbol(registry().variables, handle, reference, name);
}

void __cudaRegisterSurface(void** handle, const void* reference, const char* /*unused*/,
                           const char* name) {
  add_symbol(registry().variables, handle, reference, name);
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, const char* /*unused*/,
                              const char* name) {
  std::lock_guard lock(registry().mutex);
  registry().images.at(handle)->managed_variables.push_back({name, host_pointer});
}

/// Host code calls this before it touches a managed variable.
char __cudaInitModule(void** handle) {
  auto load = [&](Context& context) { context.module(find_image(handle)); };
  return static_cast<char>(call(load) == cudaSuccess);
}

void __cudaUnregisterFatBinary(void** handle) {
  std::shared_ptr<Image> image = find_image(handle);
  {
    std::lock_guard lock(registry().mutex);
    auto is_inside = [&](const auto& entry) { return entry.second.image == image; };
    std::erase_if(registry().kernels, is_inside);
    std::erase_if(registry().variables, is_inside);
    registry().images.erase(handle);
  }
  forget_image(*image);
}
}
#pragma GCC visibility pop

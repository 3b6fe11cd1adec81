// The device code that the program has registered: its images, kernels and variables.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace heddle::runtime {

/// Host code reaches a `__managed__` variable through a pointer that the runtime fills in.
struct ManagedVariable {
  std::string name;
  void** host_pointer;
};

/// The device code of one object file, or of one device link. It lives while it is registered.
struct Image {
  const void* container;
  std::vector<ManagedVariable> managed_variables;
  /// The context that last loaded them.
  mutable std::atomic<const void*> home;
};

struct Symbol {
  std::shared_ptr<const Image> image;
  std::string name;
};

/// The kernel whose host stub is at `address`.
std::optional<Symbol> find_kernel(const void* address);

/// The variable whose stand-in on the host is at `address`, or the managed one that lies there.
std::optional<Symbol> find_variable(const void* address);

}  // namespace heddle::runtime

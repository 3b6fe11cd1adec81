#pragma once

#include <string>
#include <vector>

#include "cc/lower_device.h"
#include "container/container.h"

namespace heddle::cc {

/// The sections of a container, while it is being put together.
class DeviceCode {
 public:
  /// Adds the module's PTX and call chains, and its bitcode if wanted. This uses the module up.
  void add_lowered(llvm::Module& module, unsigned target, Linkage linkage, bool with_bitcode);

  /// Adds the module as it is, for the device link.
  void add_relocatable(const llvm::Module& module, unsigned target);

  void append(DeviceCode other);

  /// The PTX of each target, in the order in which they were added.
  std::vector<container::Section> ptx() const;

  std::string to_container() const;

 private:
  struct OwnedSection {
    container::Kind kind;
    unsigned target;
    std::string bytes;
  };

  std::vector<container::Section> view() const;

  std::vector<OwnedSection> sections_;
};

}  // namespace heddle::cc

#include "support/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace heddle {

std::string demangle(std::string_view name) {
  if (!name.starts_with("_Z")) return std::string(name);
  // With -rdc, Clang makes a static name unique by appending one of these and a hash.
  for (std::string_view mark : {"__intern__", "__static__"})
    name = name.substr(0, name.rfind(mark));
  std::string mangled(name);
  std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  return demangled ? demangled.get() : mangled;
}

std::string_view bare_name(std::string_view function) {
  std::string_view bare = function.substr(0, function.find_first_of("<(", 1));
  return bare.substr(bare.rfind(' ') + 1);
}

}  // namespace heddle

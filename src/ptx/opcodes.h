#pragma once

#include <span>
#include <string_view>

namespace heddle::ptx {

/// Every instruction name of the PTX manual, supported or not, in alphabetical order.
std::span<const std::string_view> all_opcodes();

bool is_opcode(std::string_view name);

/// `name` is without a component: `%tid`.
bool is_special_register(std::string_view name);

}  // namespace heddle::ptx

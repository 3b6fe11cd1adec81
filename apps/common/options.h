// Checks for command lines that CLI11 parses.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <optional>
#include <string>

#include "common/text.h"

namespace app {

/// CLI11's own range lets NaN through.
inline CLI::Validator between(double least, double most) {
  auto check = [=](const std::string& text) -> std::string {
    std::optional<double> value = parse_real(text);
    if (value && *value >= least && *value <= most) return "";
    return fmt::format("'{}' is not a number from {:g} to {:g}", text, least, most);
  };
  return {check, ""};
}

}  // namespace app

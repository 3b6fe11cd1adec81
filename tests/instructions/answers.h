// What it means for two outputs to agree, and the compact form in which a GPU's are kept.
#pragma once

#include <span>
#include <string>

#include "instructions/cases.h"

namespace heddle::test {

/// Lists the first operands on which the outputs differ by more than the row allows, or is empty.
std::string differences(const Row& row, const Case& test, const Words& expected,
                        const Words& actual);

/// One line: a digest of the outputs of all the cases, or samples of them if they are approximate.
std::string summarize(const Row& row, std::span<const Case> cases, std::span<const Words> outputs);

/// Like `differences`, against what `summarize` gave.
std::string differences(const Row& row, std::span<const Case> cases, const std::string& summary,
                        std::span<const Words> outputs);

}  // namespace heddle::test

// Two ways to run cases on the CPU. Both give each case's output.
#pragma once

#include <span>

#include "instructions/cases.h"

namespace heddle::test {

/// Compiles the lifter's IR as it is, which is quick enough for thousands of cases.
std::vector<Words> evaluate_unoptimized(std::span<const Case> cases);

/// Goes through the whole engine, the vectoriser included.
Words evaluate_on_engine(const Case& test);

}  // namespace heddle::test

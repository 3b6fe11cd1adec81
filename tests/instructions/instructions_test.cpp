// Runs every form in the lifter's table that computes something, and compares with an H100.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "instructions/answers.h"
#include "instructions/evaluate.h"

namespace heddle::test {
namespace {

using lift::Family;

std::map<std::string, std::string> recorded_answers() {
  std::map<std::string, std::string> answers;
  std::ifstream file(HEDDLE_ANSWERS);
  for (std::string name; std::getline(file, name, '\t');) std::getline(file, answers[name]);
  return answers;
}

std::vector<const Family*> families() {
  std::vector<const Family*> families;
  for (const Row& row : rows()) {
    if (families.empty() || families.back() != row.family) families.push_back(row.family);
  }
  return families;
}

class Instructions : public testing::TestWithParam<const Family*> {};

TEST_P(Instructions, AgreeWithAnH100) {
  std::map<std::string, std::string> answers = recorded_answers();
  for (const Row& row : rows()) {
    if (row.family != GetParam()) continue;
    SCOPED_TRACE(row.name());
    ASSERT_TRUE(answers.contains(row.name())) << "record_answers.cpp says how to record a new row";
    std::vector<Case> cases = row.cases();
    std::vector<Words> outputs = evaluate_unoptimized(cases);
    EXPECT_EQ(differences(row, cases, answers[row.name()], outputs), "");
    // The last case has the most modifiers.
    EXPECT_EQ(differences(row, cases.back(), outputs.back(), evaluate_on_engine(cases.back())), "");
  }
}

INSTANTIATE_TEST_SUITE_P(Table, Instructions, testing::ValuesIn(families()), [](const auto& info) {
  return std::string(info.param->name.substr(0, info.param->name.find_first_of(" -")));
});

}  // namespace
}  // namespace heddle::test

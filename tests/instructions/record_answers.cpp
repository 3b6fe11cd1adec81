// Renews h100-answers.txt after a change to the table, and shows which operands a digest hides:
//
//   record-answers generate FOLDER          writes the cases
//   run_on_gpu.py FOLDER                    on a machine with a GPU, adds their outputs
//   record-answers summarize FOLDER         prints the new h100-answers.txt
//   record-answers compare FOLDER [PREFIX]  lists where the lifter differs, in rows that start so
//   record-answers compare-engine FOLDER [PREFIX]
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "instructions/answers.h"
#include "instructions/evaluate.h"
#include "instructions/operands.h"
#include "support/error.h"

namespace heddle::test {
namespace {

namespace fs = std::filesystem;

void write_file(const fs::path& path, std::span<const std::byte> bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)))
    throw UserError("cannot write {}", path.string());
}

void generate(const fs::path& folder) {
  fs::create_directories(folder);
  std::ofstream list(folder / "cases.txt");
  std::map<const Words*, size_t> inputs;
  for (const Row& row : rows()) {
    for (const Case& test : row.cases()) {
      auto [input, is_new] = inputs.emplace(&input_of(test), inputs.size());
      if (is_new)
        write_file(folder / fmt::format("input-{}", input->second),
                   std::as_bytes(std::span(input_of(test))));
      list << fmt::format("{}\ninput-{} {} {}\n{}\f", test.instruction, input->second, test.blocks,
                          8 * test.output_words, test.ptx);
    }
  }
}

/// Empty if the GPU's driver refused the case.
Words recorded_output(const fs::path& folder, const Case& test) {
  Words output(test.output_words);
  std::ifstream file(folder / "outputs" / test.instruction, std::ios::binary);
  return file.read(reinterpret_cast<char*>(output.data()), 8 * std::ssize(output)) ? output
                                                                                   : Words();
}

void print_summary(const fs::path& folder) {
  for (const Row& row : rows()) {
    std::vector<Case> cases = row.cases();
    std::vector<Words> outputs;
    for (const Case& test : cases) {
      outputs.push_back(recorded_output(folder, test));
      if (outputs.back().empty())
        throw UserError("the GPU gave no output for {}", test.instruction);
    }
    fmt::print("{}\t{}\n", row.name(), summarize(row, cases, outputs));
  }
}

void compare(const fs::path& folder, std::string_view prefix, bool on_engine) {
  for (const Row& row : rows()) {
    if (!row.form->syntax.starts_with(prefix)) continue;
    std::vector<Case> cases = row.cases();
    std::vector<Words> outputs = on_engine ? std::vector<Words>() : evaluate_unoptimized(cases);
    for (size_t i = 0; i < cases.size(); ++i) {
      Words expected = recorded_output(folder, cases[i]);
      if (expected.empty()) {
        fmt::print("{}: no output from the GPU\n", cases[i].instruction);
      } else {
        fmt::print("{}", differences(row, cases[i], expected,
                                     on_engine ? evaluate_on_engine(cases[i]) : outputs[i]));
      }
    }
  }
}

}  // namespace
}  // namespace heddle::test

int main(int argc, char** argv) try {
  using namespace heddle::test;
  std::string_view command = argc > 2 ? argv[1] : "";
  if (command == "generate") {
    generate(argv[2]);
  } else if (command == "summarize") {
    print_summary(argv[2]);
  } else if (command == "compare" || command == "compare-engine") {
    compare(argv[2], argc > 3 ? argv[3] : "", command == "compare-engine");
  } else {
    throw heddle::UserError(
        "usage: record-answers generate|summarize|compare|compare-engine FOLDER");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

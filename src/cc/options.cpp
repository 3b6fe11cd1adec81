#include "cc/options.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "cc/flags.h"
#include "cc/targets.h"
#include "support/error.h"
#include "toolchain/files.h"

namespace heddle::cc {
namespace {

using llvm::StringRef;

constexpr unsigned kMaxOptionsFileDepth = 16;

/// A flag, and the value that was written in the same word.
struct Match {
  const Flag* flag;
  std::optional<std::string> value;
};

std::optional<Match> match_flag(StringRef word) {
  auto [name, value] = word.split('=');
  bool has_value = name.size() < word.size();
  name = name.drop_front(name.starts_with("--") ? 2 : 1);
  for (const Flag& flag : all_flags()) {
    if (name != StringRef(flag.long_name) && name != StringRef(flag.short_name)) continue;
    return Match{&flag, has_value ? std::optional(value.str()) : std::nullopt};
  }
  // These may run into their values, as in -O3 and -I/usr/include.
  for (StringRef joined : {"isystem", "I", "D", "U", "L", "l", "O", "o", "t"}) {
    StringRef rest = word.drop_front();
    if (!rest.consume_front(joined)) continue;
    if (joined == "t" && rest.find_first_not_of("0123456789") != StringRef::npos) continue;
    return Match{&*std::ranges::find(all_flags(), std::string_view(joined), &Flag::short_name),
                 rest.str()};
  }
  return std::nullopt;
}

[[noreturn]] void reject_unknown_flag(StringRef word) {
  StringRef name = word.ltrim('-').split('=').first;
  for (const Flag& flag : all_flags()) {
    if (name.size() > 4 && name.edit_distance(flag.long_name) <= 2) {
      throw UserError("unknown flag '{}'; did you mean '--{}'?", word.str(), flag.long_name);
    }
  }
  throw UserError("unknown flag '{0}'; if it is for the host compiler, write -Xcompiler {0}",
                  word.str());
}

Words read_options_file(const std::string& path) {
  std::optional<std::string> bytes = toolchain::read_file(path);
  if (!bytes) throw UserError("cannot read '{}'", path);
  std::string text;
  llvm::ArrayRef<char> raw(bytes->data(), bytes->size());
  if (!llvm::hasUTF16ByteOrderMark(raw) || !llvm::convertUTF16ToUTF8String(raw, text))
    text = *bytes;
  StringRef flags = text;
  flags.consume_front("\xef\xbb\xbf");
  if (flags.contains('\0')) throw UserError("'{}' is not a text file", path);
  return split_words(flags, " \t\r\n");
}

std::optional<Language> language_of_extension(StringRef path) {
  if (path.contains(".so.")) return Language::LinkerInput;
  return llvm::StringSwitch<std::optional<Language>>(llvm::sys::path::extension(path))
      .Case(".cu", Language::Cuda)
      .Cases({".cpp", ".cc", ".cxx", ".C", ".c++"}, Language::Cxx)
      .Case(".c", Language::C)
      .Cases({".o", ".obj", ".a", ".lib", ".so", ".lo"}, Language::LinkerInput)
      .Default(std::nullopt);
}

class Parser {
 public:
  void parse(const Words& words, unsigned depth) {
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (!word->starts_with('-')) {
        if (!word->empty()) paths_.push_back(*word);
        continue;
      }
      std::optional<Match> match = match_flag(*word);
      if (!match) {
        if (!first_unknown_) first_unknown_ = *word;
        options_.host_flags.push_back(*word);
        continue;
      }
      std::string spelling = *word;
      if (match->flag->value.empty()) {
        if (match->value) throw UserError("{}: this flag takes no value", spelling);
      } else if (!match->value) {
        if (++word == words.end())
          throw UserError("{} needs a value: {}", spelling, match->flag->value);
        match->value = *word;
        spelling += ' ' + *word;
      }
      try {
        apply(*match->flag, match->value.value_or(""), depth);
      } catch (const UserError& error) {
        if (depth > 0 && match->flag->short_name == "optf") throw;
        throw UserError("{}: {}", spelling, error.what());
      }
    }
  }

  Options finish() && {
    if (first_unknown_ && !options_.forwards_unknown_flags) reject_unknown_flag(*first_unknown_);
    for (const std::string& path : paths_) {
      std::optional<Language> language = language_of_extension(path);
      if (language != Language::LinkerInput && options_.forced_language) {
        language = options_.forced_language;
      }
      options_.inputs.push_back({path, language.value_or(Language::Unknown)});
    }
    settle_targets(options_);
    return std::move(options_);
  }

 private:
  void apply(const Flag& flag, const std::string& value, unsigned depth) {
    if (flag.apply != nullptr) flag.apply(options_, value);
    if (flag.short_name != "optf") return;
    if (depth == kMaxOptionsFileDepth) throw UserError("options files nest too deeply");
    for (const std::string& path : split_paths(value)) {
      options_.options_files.push_back(path);
      parse(read_options_file(path), depth + 1);
    }
  }

  Options options_;
  Words paths_;
  std::optional<std::string> first_unknown_;
};

}  // namespace

Options parse_options(const Words& arguments) {
  Parser parser;
  parser.parse(arguments, 0);
  return std::move(parser).finish();
}

std::string describe_options() {
  std::string text =
      "Usage: heddle cc [FLAG]... FILE...\n\nCompiles and links CUDA as nvcc does.\n\n";
  std::string idle_flags = "\nAccepted, and either always in force or without meaning here:\n ";
  for (const Flag& flag : all_flags()) {
    if (flag.help.empty()) {
      if (idle_flags.size() - idle_flags.rfind('\n') + flag.short_name.size() > 96)
        idle_flags += "\n ";
      idle_flags += fmt::format(" -{}", flag.short_name);
      continue;
    }
    std::string names = fmt::format("-{}, --{}", flag.short_name, flag.long_name);
    if (!flag.value.empty()) names += fmt::format(" {}", flag.value);
    if (names.size() > 34) names += fmt::format("\n{:36}", "");
    text += fmt::format("  {:34}  {}\n", names, flag.help);
  }
  return text + idle_flags + '\n';
}

}  // namespace heddle::cc

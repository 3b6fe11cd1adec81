#include "ptx/scopes.h"

#include <ranges>

#include "support/error.h"

namespace heddle::ptx {

Scopes::Scopes(const Lexer& lexer, std::vector<Label>& labels) : lexer_(lexer), labels_(labels) {
  open();
}

void Scopes::close() {
  Scope closed = std::move(scopes_.back());
  scopes_.pop_back();
  for (const auto& [name, label] : closed.labels) {
    if (label.is_defined) continue;
    if (scopes_.empty())
      lexer_.fail_at(label.first_line, fmt::format("'{}' is not declared", name));
    forwarded_.emplace_back(label.id, label_in_innermost_scope(name, label.first_line).id);
  }
  if (!scopes_.empty()) return;
  for (auto [inner, outer] : std::views::reverse(forwarded_)) labels_[inner] = labels_[outer];
}

void Scopes::declare(std::string_view name, const Operand& meaning) {
  if (!scopes_.back().names.emplace(name, meaning).second && name != "_") {
    lexer_.fail(fmt::format("'{}' is declared twice", name));
  }
}

void Scopes::declare_range(std::string_view prefix, uint32_t count, const Operand& first,
                           uint32_t stride) {
  if (!scopes_.back().ranges.emplace(prefix, Range{first, count, stride}).second) {
    lexer_.fail(fmt::format("'{}' is declared twice", prefix));
  }
}

std::optional<Operand> Scopes::Scope::find_in_ranges(std::string_view name) const {
  if (ranges.empty()) return std::nullopt;
  // The prefix may itself end in digits, so try each split, the longest number first.
  constexpr size_t kMostDigits = 9;
  size_t first_digit = name.size();
  while (first_digit > 0 && name.size() - first_digit < kMostDigits &&
         name[first_digit - 1] >= '0' && name[first_digit - 1] <= '9')
    --first_digit;
  for (size_t split = first_digit; split < name.size(); ++split) {
    auto range = ranges.find(name.substr(0, split));
    if (range == ranges.end()) continue;
    uint32_t number = 0;
    for (char digit : name.substr(split)) number = number * 10 + (digit - '0');
    if (number >= range->second.count) continue;
    Operand found = range->second.first;
    found.id += number * range->second.stride;
    return found;
  }
  return std::nullopt;
}

std::optional<Operand> Scopes::find(std::string_view name) const {
  for (const Scope& scope : std::views::reverse(scopes_)) {
    if (auto found = scope.find_in_ranges(name)) return found;
    if (auto found = scope.names.find(name); found != scope.names.end()) return found->second;
  }
  return std::nullopt;
}

Scopes::LabelName& Scopes::label_in_innermost_scope(std::string_view name, uint32_t line) {
  auto [entry, is_new] =
      scopes_.back().labels.emplace(name, LabelName{static_cast<LabelId>(labels_.size()), line});
  if (is_new) labels_.emplace_back();
  return entry->second;
}

LabelId Scopes::use_label(std::string_view name) {
  return label_in_innermost_scope(name, lexer_.peek().line).id;
}

void Scopes::define_label(std::string_view name, const Label& label) {
  LabelName& entry = label_in_innermost_scope(name, 0);
  if (entry.is_defined) lexer_.fail(fmt::format("the label '{}' is defined twice", name));
  entry.is_defined = true;
  labels_[entry.id] = label;
}

}  // namespace heddle::ptx

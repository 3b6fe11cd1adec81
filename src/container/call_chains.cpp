#include "container/call_chains.h"

#include <algorithm>

#include "container/compression.h"
#include "container/container.h"

namespace heddle::container {
namespace {

/// LLVM keeps a column in 16 bits.
constexpr size_t kMaxColumn = 0xffff;

class Writer {
 public:
  void number(size_t value) {
    auto word = static_cast<uint32_t>(value);
    bytes_.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  uint32_t number() {
    uint32_t word = 0;
    std::memcpy(&word, take(sizeof word).data(), sizeof word);
    return word;
  }
  uint32_t number_below(size_t limit) {
    uint32_t value = number();
    expect(value < limit);
    return value;
  }
  /// The length of a list whose items take at least a word each.
  uint32_t count() { return number_below(rest_.size() / sizeof(uint32_t)); }
  std::string text() { return std::string(take(number())); }

 private:
  static void expect(bool holds) {
    if (!holds) throw FormatError("the table of call chains is damaged");
  }
  std::string_view take(size_t size) {
    expect(size <= rest_.size());
    std::string_view front = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return front;
  }

  std::string_view rest_;
};

}  // namespace

const Frame& user_frame(const CallChain& chain) {
  auto frame = std::ranges::find(chain, false, &Frame::in_library);
  return frame != chain.end() ? *frame : chain.back();
}

CallChainTable CallChainTable::read(std::string_view section) {
  std::string bytes = decompress(section);
  Reader in(bytes);
  CallChainTable table;
  for (uint32_t frames = in.count(); frames > 0; --frames) {
    table.frames_.push_back({in.text(), in.text(), in.number(), in.number(), in.number() != 0});
  }
  for (uint32_t lines = in.count(); lines > 0; --lines) {
    std::vector<FrameIndices>& chains = table.chains_by_line_[in.number()];
    chains.resize(in.count());
    for (FrameIndices& chain : chains) {
      chain.resize(in.count());
      for (uint32_t& index : chain) index = in.number_below(table.frames_.size());
    }
  }
  return table;
}

std::string CallChainTable::write() const {
  Writer out;
  out.number(frames_.size());
  for (const Frame& frame : frames_) {
    out.text(frame.function);
    out.text(frame.file);
    out.number(frame.line);
    out.number(frame.column);
    out.number(frame.in_library ? 1 : 0);
  }
  out.number(chains_by_line_.size());
  for (const auto& [line, chains] : chains_by_line_) {
    out.number(line);
    out.number(chains.size());
    for (const FrameIndices& chain : chains) {
      out.number(chain.size());
      for (uint32_t index : chain) out.number(index);
    }
  }
  return compress(out.bytes());
}

uint32_t CallChainTable::add(const CallChain& chain) {
  std::vector<FrameIndices>& chains = chains_by_line_[user_frame(chain).line];
  if (chains.size() == kMaxColumn) return 0;
  FrameIndices& indices = chains.emplace_back();
  for (const Frame& frame : chain) {
    auto [entry, is_new] = frame_indices_.try_emplace(frame, frames_.size());
    if (is_new) frames_.push_back(frame);
    indices.push_back(entry->second);
  }
  return chains.size();
}

CallChain CallChainTable::find(uint32_t line, uint32_t column) const {
  CallChain chain;
  auto chains = chains_by_line_.find(line);
  if (chains == chains_by_line_.end() || column == 0 || column > chains->second.size())
    return chain;
  for (uint32_t index : chains->second[column - 1]) chain.push_back(frames_[index]);
  return chain;
}

std::optional<Frame> CallChainTable::find_user_frame(uint32_t line, uint32_t column) const {
  CallChain chain = find(line, column);
  if (chain.empty()) return std::nullopt;
  return user_frame(chain);
}

}  // namespace heddle::container

// The inlined calls behind each `.loc` in the PTX that `heddle cc` makes.
//
// The file and line of such a `.loc` are already the user's own: the innermost frame outside the
// toolkit's and the system's headers. So a fault can name its line from the PTX alone. The column
// is a serial number that, with the line, selects the whole chain in this table.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::container {

struct Frame {
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  bool in_library = false;  ///< In a header of the toolkit or the system.

  auto operator<=>(const Frame&) const = default;
};

/// The innermost frame comes first.
using CallChain = std::vector<Frame>;

/// The innermost frame that is not in a library, or else the outermost. `chain` is not empty.
const Frame& user_frame(const CallChain& chain);

class CallChainTable {
 public:
  /// Reads a Kind::CallChains section. Throws FormatError.
  static CallChainTable read(std::string_view section);
  std::string write() const;

  /// Returns the column for the chain's `.loc`, or 0 if its line has run out of columns.
  uint32_t add(const CallChain& chain);

  /// The chain behind `.loc FILE line column`; empty if there is none.
  CallChain find(uint32_t line, uint32_t column) const;

  /// The user's own source position behind `.loc FILE line column`.
  std::optional<Frame> find_user_frame(uint32_t line, uint32_t column) const;

 private:
  using FrameIndices = std::vector<uint32_t>;

  std::vector<Frame> frames_;
  std::map<Frame, uint32_t> frame_indices_;
  std::map<uint32_t, std::vector<FrameIndices>> chains_by_line_;
};

}  // namespace heddle::container

// What the ranks that share a run say to each other. Every rank reads the whole script, so all of
// them make these calls in the same order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "common/ranks.h"

namespace md {

class Ranks : public app::Ranks {
 public:
  Ranks();

  void sum(std::span<double> values) const;
  void maximum(std::span<uint64_t> values) const;

  /// Runs `produce` on the root. Every rank gets its result, or its error.
  std::string from_root(const std::function<std::string()>& produce) const;

  /// Given how many items this rank sends to each, how many it receives from each.
  std::vector<int> exchange_counts(const std::vector<int>& sent) const;
  /// Both buffers hold their items by rank.
  void exchange(size_t item_bytes, const void* sent, const std::vector<int>& sent_counts,
                void* received, const std::vector<int>& received_counts) const;

  template <class T>
  std::vector<T> exchange(const std::vector<T>& sent, const std::vector<int>& sent_counts) const {
    const std::vector<int> counts = exchange_counts(sent_counts);
    std::vector<T> received(std::reduce(counts.begin(), counts.end()));
    exchange(sizeof(T), sent.data(), sent_counts, received.data(), counts);
    return received;
  }

  /// The items of all ranks, by rank.
  template <class T>
  std::vector<T> concatenate(std::vector<T> own) const {
    if (size() == 1) return own;
    const std::vector<int> counts = exchange_counts(std::vector<int>(size(), own.size()));
    std::vector<T> all(std::reduce(counts.begin(), counts.end()));
    concatenate(sizeof(T), own.data(), all.data(), counts);
    return all;
  }

  /// Prints an error once if all ranks have met it. If only some have, it ends the others too.
  void report_failure(const std::string& message) const;

 private:
  void concatenate(size_t item_bytes, const void* own, void* all,
                   const std::vector<int>& counts) const;
};

}  // namespace md

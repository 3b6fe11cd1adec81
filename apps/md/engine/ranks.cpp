#include "md/engine/ranks.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "common/error.h"

#ifdef APP_HAS_MPI
#include <mpi.h>
#endif

namespace md {

#ifdef APP_HAS_MPI

namespace {

/// Failing ranks meet here, apart from whatever the others are waiting in.
MPI_Comm failures = MPI_COMM_NULL;

class ItemType {
 public:
  explicit ItemType(size_t bytes) {
    MPI_Type_contiguous(bytes, MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
  }
  ItemType(const ItemType&) = delete;
  ItemType& operator=(const ItemType&) = delete;
  ~ItemType() { MPI_Type_free(&type_); }

  MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_;
};

std::vector<int> offsets_of(const std::vector<int>& counts) {
  std::vector<int> offsets(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  return offsets;
}

bool all_ranks_have_failed() {
  using namespace std::chrono_literals;
  MPI_Request meeting;
  MPI_Ibarrier(failures, &meeting);
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  int met = 0;
  while (!met && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
    MPI_Test(&meeting, &met, MPI_STATUS_IGNORE);
  }
  return met;
}

}  // namespace

Ranks::Ranks() {
  if (size() > 1) MPI_Comm_dup(MPI_COMM_WORLD, &failures);
}

void Ranks::sum(std::span<double> values) const {
  // Adding in the order of the ranks makes the result repeat, and be the same on all of them.
  const std::vector<double> all = concatenate(std::vector(values.begin(), values.end()));
  std::ranges::fill(values, 0);
  for (size_t k = 0; k < all.size(); ++k) values[k % values.size()] += all[k];
}

void Ranks::maximum(std::span<uint64_t> values) const {
  if (size() == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
}

std::string Ranks::from_root(const std::function<std::string()>& produce) const {
  if (size() == 1) return produce();
  std::string bytes;
  uint64_t failed = 0;
  try {
    if (is_root()) bytes = produce();
  } catch (const app::Error& error) {
    bytes = error.what();
    failed = 1;
  }
  uint64_t header[] = {failed, bytes.size()};
  maximum(header);
  bytes.resize(header[1]);
  constexpr size_t kPiece = 1 << 30;  // MPI counts in ints.
  for (size_t done = 0; done < bytes.size(); done += kPiece) {
    MPI_Bcast(&bytes[done], std::min(kPiece, bytes.size() - done), MPI_BYTE, 0, MPI_COMM_WORLD);
  }
  if (header[0]) throw app::Error(bytes);
  return bytes;
}

std::vector<int> Ranks::exchange_counts(const std::vector<int>& sent) const {
  std::vector<int> received(size());
  MPI_Alltoall(sent.data(), 1, MPI_INT, received.data(), 1, MPI_INT, MPI_COMM_WORLD);
  return received;
}

void Ranks::exchange(size_t item_bytes, const void* sent, const std::vector<int>& sent_counts,
                     void* received, const std::vector<int>& received_counts) const {
  const ItemType item(item_bytes);
  MPI_Alltoallv(sent, sent_counts.data(), offsets_of(sent_counts).data(), item.get(), received,
                received_counts.data(), offsets_of(received_counts).data(), item.get(),
                MPI_COMM_WORLD);
}

void Ranks::concatenate(size_t item_bytes, const void* own, void* all,
                        const std::vector<int>& counts) const {
  const ItemType item(item_bytes);
  MPI_Allgatherv(own, counts[rank()], item.get(), all, counts.data(), offsets_of(counts).data(),
                 item.get(), MPI_COMM_WORLD);
}

void Ranks::report_failure(const std::string& message) const {
  if (size() > 1 && !all_ranks_have_failed()) {
    std::fprintf(stderr, "%s (on rank %d)\n", message.c_str(), rank());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  if (is_root()) std::fprintf(stderr, "%s\n", message.c_str());
}

#else

Ranks::Ranks() = default;
void Ranks::sum(std::span<double>) const {}
void Ranks::maximum(std::span<uint64_t>) const {}
std::string Ranks::from_root(const std::function<std::string()>& produce) const {
  return produce();
}
void Ranks::report_failure(const std::string& message) const {
  std::fprintf(stderr, "%s\n", message.c_str());
}

// A rank on its own has nothing to exchange, and never calls these.
std::vector<int> Ranks::exchange_counts(const std::vector<int>&) const { std::abort(); }
void Ranks::exchange(size_t, const void*, const std::vector<int>&, void*,
                     const std::vector<int>&) const {
  std::abort();
}
void Ranks::concatenate(size_t, const void*, void*, const std::vector<int>&) const { std::abort(); }

#endif

}  // namespace md

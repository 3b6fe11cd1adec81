#include "mri/commands/ranks.h"

#ifdef APP_HAS_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <cstdlib>

#include "common/error.h"
#include "common/text.h"

namespace mri {
namespace {

bool is_one_of_several() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return app::parse_integer(value).value_or(1) > 1;
  }
  return false;
}

}  // namespace

#ifdef APP_HAS_MPI

Ranks::Ranks() {
  if (!is_one_of_several()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &index_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &index_on_host_);
  MPI_Comm_size(host, &count_on_host_);
  MPI_Comm_free(&host);
}

Ranks::~Ranks() {
  if (is_one_of_several()) MPI_Finalize();
}

void Ranks::together(const std::function<void()>& work) const {
  if (count_ == 1) return work();
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  int first_to_fail = failure ? index_ : count_;
  MPI_Allreduce(MPI_IN_PLACE, &first_to_fail, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first_to_fail == index_) std::rethrow_exception(failure);
  if (first_to_fail < count_) throw FailedElsewhere();
}

void Ranks::gather(std::span<const Complex> part, int senders, Complex* whole) const {
  int size = int(part.size());
  if (!is_first()) {
    if (index_ < senders) MPI_Send(part.data(), size, MPI_C_FLOAT_COMPLEX, 0, 0, MPI_COMM_WORLD);
    return;
  }
  std::ranges::copy(part, whole);
  for (int sender = 1; sender < senders; ++sender) {
    MPI_Recv(whole + sender * part.size(), size, MPI_C_FLOAT_COMPLEX, sender, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
}

#else

Ranks::Ranks() {
  if (!is_one_of_several()) return;
  throw app::Error("this build has no MPI: run `scripts/install-dependencies --mpi`, then `make`");
}

Ranks::~Ranks() = default;

void Ranks::together(const std::function<void()>& work) const { work(); }

void Ranks::gather(std::span<const Complex> part, int, Complex* whole) const {
  std::ranges::copy(part, whole);
}

#endif

}  // namespace mri

#include "mri/commands/ranks.h"

#ifdef APP_HAS_MPI
#include <mpi.h>
#endif

#include <algorithm>

namespace mri {

#ifdef APP_HAS_MPI

void Ranks::together(const std::function<void()>& work) const {
  if (size() == 1) return work();
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  int first_to_fail = failure ? rank() : size();
  MPI_Allreduce(MPI_IN_PLACE, &first_to_fail, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first_to_fail == rank()) std::rethrow_exception(failure);
  if (first_to_fail < size()) throw FailedElsewhere();
}

void Ranks::gather(std::span<const Complex> part, int senders, Complex* whole) const {
  int count = int(part.size());
  if (!is_root()) {
    if (rank() < senders) MPI_Send(part.data(), count, MPI_C_FLOAT_COMPLEX, 0, 0, MPI_COMM_WORLD);
    return;
  }
  std::ranges::copy(part, whole);
  for (int sender = 1; sender < senders; ++sender) {
    MPI_Recv(whole + sender * part.size(), count, MPI_C_FLOAT_COMPLEX, sender, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
}

#else

void Ranks::together(const std::function<void()>& work) const { work(); }

void Ranks::gather(std::span<const Complex> part, int, Complex* whole) const {
  std::ranges::copy(part, whole);
}

#endif

}  // namespace mri

#include "common/ranks.h"

#ifdef APP_HAS_MPI
#include <mpi.h>
#endif

#include <cstdlib>

#include "common/error.h"
#include "common/text.h"

namespace app {
namespace {

bool may_be_one_of_several() {
  auto is_several = [](const char* size) { return size && parse_integer(size).value_or(1) > 1; };
  // mpirun may itself run within a step of Slurm's, so its word comes first.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) return is_several(size);
  }
  // PMIx does not tell the size until it has started.
  return std::getenv("PMIX_RANK") || is_several(std::getenv("SLURM_STEP_NUM_TASKS"));
}

}  // namespace

#ifdef APP_HAS_MPI

Ranks::Ranks() {
  if (!may_be_one_of_several()) return;
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &rank_on_host_);
  MPI_Comm_size(host, &size_on_host_);
  MPI_Comm_free(&host);
}

Ranks::~Ranks() {
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started) MPI_Finalize();
}

#else

Ranks::Ranks() {
  if (!may_be_one_of_several()) return;
  throw Error("this build has no MPI: run `scripts/install-dependencies --mpi`, then `make`");
}

Ranks::~Ranks() = default;

#endif

void Ranks::choose_device() const {
  if (size_on_host_ == 1) return;
  int devices = 1;
  check(cudaGetDeviceCount(&devices));
  check(cudaSetDevice(rank_on_host_ % devices));
}

}  // namespace app

#include "engine/kernel_job.h"

#include <cstring>
#include <ranges>

#include "support/log.h"

namespace heddle::engine {
namespace {

void perform(const ChildCopy& copy) {
  if (copy.from != nullptr) {
    std::memmove(copy.to, copy.from, copy.size);
  } else if (copy.size != 0) {
    std::memset(copy.to, copy.fill, copy.size);
  }
}

}  // namespace

KernelJob::KernelJob(Kernel& kernel, const Launch& launch, FaultDomain& domain)
    : module_(kernel.module().shared_from_this()), domain_(domain) {
  grid_.emplace(kernel, launch, domain, static_cast<Grid::Owner&>(*this));
}

bool KernelJob::start() {
  if (domain_.fault() || !grid_) return false;
  grid_->start();
  return true;
}

void KernelJob::on_grid_finished(std::vector<ChildWork> children) {
  for (bool tails : {true, false}) {
    for (ChildWork& child : std::views::reverse(children)) {
      if (child.is_tail == tails) pending_.push_back(std::move(child));
    }
  }
  while (!pending_.empty() && !domain_.fault()) {
    ChildWork next = std::move(pending_.back());
    pending_.pop_back();
    if (const auto* copy = std::get_if<ChildCopy>(&next.action)) {
      perform(*copy);
    } else if (start_child(std::get<ChildLaunch>(next.action))) {
      return;
    }
  }
  finish();
}

bool KernelJob::start_child(ChildLaunch& child) {
  child.launch.parameters = child.parameters;
  try {
    grid_.emplace(*child.kernel, child.launch, domain_, static_cast<Grid::Owner&>(*this));
  } catch (const std::exception& error) {
    if (domain_.raise(Fault::IllegalInstruction)) report_error(error.what());
  }
  return start();
}

}  // namespace heddle::engine

#include "mri/tuning.h"

#include "common/device.h"

namespace mri {

bool device_is_cpu() { return app::device_name().starts_with("Heddle"); }

Tuning Tuning::for_current_device() { return device_is_cpu() ? kCpuTuning : kGpuTuning; }

}  // namespace mri

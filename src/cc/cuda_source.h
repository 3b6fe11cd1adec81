#pragma once

#include <string>

#include "cc/clang_flags.h"
#include "cc/dependencies.h"
#include "cc/device_code.h"
#include "cc/diagnostics.h"

namespace heddle::cc {

/// The things that can be made of one CUDA source. Each throws StepFailed after printing an error.
class CudaSource {
 public:
  CudaSource(const Options& options, const std::string& path);

  /// A host object with the device code inside. The two sides are compiled at the same time.
  std::string compile_object();

  DeviceCode compile_device_code();
  void write_preprocessed(const std::string& path);
  void scan_dependencies();

  /// Of all passes that have run.
  const Dependencies& dependencies() const { return dependencies_; }

 private:
  struct DeviceResult {
    DeviceCode code;
    Dependencies dependencies;
    bool depends_on_target;
  };

  DeviceResult compile_for_all_targets();
  DeviceResult compile_for_target(unsigned target);
  std::optional<std::string> find_prelude(unsigned target) const;
  void keep_ptx(const DeviceCode& code) const;

  const Options& options_;
  std::string path_;
  ClangFlags flags_;
  MessageLog log_;
  Dependencies dependencies_;
};

}  // namespace heddle::cc

#include "cc/cuda_source.h"

#include <fmt/core.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ThreadPool.h>

#include <future>

#include "cc/device_link.h"
#include "cc/frontend.h"
#include "cc/prepare_device.h"
#include "cc/prepare_host.h"
#include "toolchain/files.h"

namespace heddle::cc {

/// One pass for each target, in the background.
class CudaSource::DevicePasses {
 public:
  explicit DevicePasses(CudaSource& source) : source_(source) {
    for (unsigned target : source.options_.device.targets) {
      results_.push_back(
          pool_.async([&source, target] { return source.compile_for_target(target); }));
    }
  }

  DeviceCode finish() {
    DeviceCode code;
    for (const std::shared_future<DeviceResult>& result : results_) {
      code.append(result.get().code);
      source_.dependencies_.merge(result.get().dependencies);
    }
    source_.keep_ptx(code);
    return code;
  }

 private:
  CudaSource& source_;
  std::vector<std::shared_future<DeviceResult>> results_;
  llvm::StdThreadPool pool_;
};

CudaSource::CudaSource(const Options& options, const std::string& path)
    : options_(options), path_(path), flags_(options, path) {}

std::string CudaSource::compile_object() {
  DevicePasses device(*this);
  llvm::LLVMContext context;
  Frontend host(flags_.for_host(), log_);
  std::unique_ptr<llvm::Module> module = host.emit_module(context);
  dependencies_.merge(host.dependencies());
  prepare_host_module(*module, device.finish().to_container(), flags_.unit_id(),
                      options_.device.is_relocatable);
  return host.emit_object(*module);
}

DeviceCode CudaSource::compile_device_code() { return DevicePasses(*this).finish(); }

void CudaSource::write_preprocessed(const std::string& path) {
  Frontend pass(flags_.for_device(*options_.device.targets.rbegin()), log_);
  pass.write_preprocessed(path);
  dependencies_.merge(pass.dependencies());
}

void CudaSource::scan_dependencies() {
  std::vector<Words> commands = {flags_.for_host()};
  for (unsigned target : options_.device.targets) commands.push_back(flags_.for_device(target));
  for (const Words& command : commands) {
    Frontend pass(command, log_);
    pass.scan();
    dependencies_.merge(pass.dependencies());
  }
}

CudaSource::DeviceResult CudaSource::compile_for_target(unsigned target) {
  const DeviceOptions& device = options_.device;
  llvm::LLVMContext context;
  Frontend pass(flags_.for_device(target), log_);
  std::unique_ptr<llvm::Module> module = pass.emit_module(context);
  prepare_device_module(*module, device);

  DeviceCode code;
  bool is_ptx_wanted = options_.goal == Goal::Ptx || options_.goal == Goal::Container;
  if (device.is_relocatable && !is_ptx_wanted) {
    name_unit(*module, flags_.unit_id());
    code.add_relocatable(*module, target);
  } else {
    code.add_lowered(*module, target, device.is_relocatable ? Linkage::Open : Linkage::Whole,
                     device.embeds_bitcode && options_.goal != Goal::Ptx);
  }
  return {std::move(code), pass.dependencies()};
}

void CudaSource::keep_ptx(const DeviceCode& code) const {
  if (!options_.keep_directory) return;
  std::string stem = std::filesystem::path(path_).stem();
  for (const container::Section& ptx : code.ptx()) {
    std::string name = options_.device.targets.size() == 1
                           ? stem + ".ptx"
                           : fmt::format("{}.compute_{}.ptx", stem, ptx.target);
    toolchain::write_file(std::filesystem::path(*options_.keep_directory) / name, ptx.bytes);
  }
}

}  // namespace heddle::cc

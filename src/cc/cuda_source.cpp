#include "cc/cuda_source.h"

#include <fmt/core.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ThreadPool.h>

#include <future>

#include "cc/breakpoint_lines.h"
#include "cc/device_link.h"
#include "cc/frontend.h"
#include "cc/prelude.h"
#include "cc/prepare_device.h"
#include "cc/prepare_host.h"
#include "toolchain/files.h"

namespace heddle::cc {

CudaSource::CudaSource(const Options& options, const std::string& path)
    : options_(options), path_(path), flags_(options, path) {}

std::string CudaSource::compile_object() {
  std::future<DeviceResult> pending =
      std::async(std::launch::async, [this] { return compile_for_all_targets(); });
  llvm::LLVMContext context;
  Frontend host(flags_.for_host(), log_);
  std::unique_ptr<llvm::Module> module = host.emit_module(context);
  DeviceResult device = pending.get();
  dependencies_.merge(host.dependencies());
  dependencies_.merge(device.dependencies);
  prepare_host_module(*module, device.code.to_container(), flags_.unit_id(),
                      options_.device.is_relocatable);
  if (options_.device.is_debug) add_breakpoint_lines(*module, device.code.to_container());
  return host.emit_object(*module);
}

DeviceCode CudaSource::compile_device_code() {
  DeviceResult device = compile_for_all_targets();
  dependencies_.merge(device.dependencies);
  return std::move(device.code);
}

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

CudaSource::DeviceResult CudaSource::compile_for_all_targets() {
  const std::set<unsigned>& targets = options_.device.targets;
  DeviceResult all = compile_for_target(*targets.begin());
  // PTX runs on every later device, so a source that never asks for its target needs only one.
  if (all.depends_on_target) {
    llvm::StdThreadPool pool;
    std::vector<std::shared_future<DeviceResult>> results;
    for (unsigned target : llvm::drop_begin(targets)) {
      results.push_back(pool.async([this, target] { return compile_for_target(target); }));
    }
    for (const std::shared_future<DeviceResult>& result : results) {
      all.code.append(result.get().code);
      all.dependencies.merge(result.get().dependencies);
    }
  }
  keep_ptx(all.code);
  return all;
}

CudaSource::DeviceResult CudaSource::compile_for_target(unsigned target) {
  const DeviceOptions& device = options_.device;
  llvm::LLVMContext context;
  Words command = flags_.for_device(target);
  auto pass = std::make_unique<Frontend>(command, log_);
  std::unique_ptr<llvm::Module> module;
  if (std::optional<std::string> prelude = find_prelude(target)) {
    module = pass->emit_module_after(*prelude, context);
    if (!module) pass = std::make_unique<Frontend>(command, log_);
  }
  if (!module) module = pass->emit_module(context);
  prepare_device_module(*module, device);
  if (wants_device_code_only(options_) && !device.is_relocatable) expose_static_variables(*module);

  DeviceCode code;
  if (device.is_relocatable && !wants_device_code_only(options_)) {
    name_unit(*module, flags_.unit_id());
    code.add_relocatable(*module, target);
  } else {
    code.add_lowered(*module, target, device.is_relocatable ? Linkage::Open : Linkage::Whole,
                     device.embeds_bitcode && options_.goal != Goal::Ptx);
  }
  return {std::move(code), pass->dependencies(), pass->has_read_target()};
}

/// It would gain little while the host's pass runs beside this one, and it hides its headers.
std::optional<std::string> CudaSource::find_prelude(unsigned target) const {
  if (!wants_device_code_only(options_) || options_.dependencies.while_compiling ||
      options_.input_list)
    return std::nullopt;
  return find_precompiled_prelude(flags_.for_prelude(target), flags_.header_directories());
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

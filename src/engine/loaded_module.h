// The engine's own view of a Module and its kernels.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/executable.h"
#include "engine/module.h"
#include "engine/quick_start.h"
#include "ptx/module.h"

namespace heddle::engine {

class LoadedModule;

class Kernel {
 public:
  Kernel(LoadedModule& module, const ptx::Kernel& source);

  LoadedModule& module() const { return module_; }
  const KernelInfo& info() const { return info_; }
  const ptx::Kernel& source() const { return source_; }
  uint32_t dynamic_shared_offset() const { return source_.dynamic_shared_offset; }

  /// Its name as the user wrote it.
  std::string display_name() const;

  /// Code that is right for a launch of which `facts` are true. A kernel has a bounded number of
  /// variants: the later ones assume less.
  const Executable& executable_for(LaunchFacts facts);

  /// Single-thread code to begin with, or null if the kernel's proper code is at hand.
  const Executable* stopgap_for(LaunchFacts facts);
  QuickStart& quick_start() { return quick_start_; }

  /// How many of its latest launches were too short to be worth a second worker.
  std::atomic<uint32_t> short_launches = 0;

 private:
  struct Variant {
    LaunchFacts facts;
    std::unique_ptr<Executable> executable;
  };

  LaunchFacts worth_assuming(LaunchFacts facts) const;
  const Executable* find_variant(const LaunchFacts& facts) const;
  CompileRequest request_for(const LaunchFacts& facts, PathChoice path) const;
  CompiledKernel fetch_or_compile(const CompileRequest& request) const;
  void log_path(const CompiledKernel& compiled, const LaunchFacts& facts) const;

  LoadedModule& module_;
  const ptx::Kernel& source_;
  KernelInfo info_;
  std::mutex mutex_;
  std::vector<Variant> variants_;
  /// In PTX instructions, with the functions that it calls.
  size_t length_;
  QuickStart quick_start_;
  std::optional<Variant> stopgap_;
};

class LoadedModule final : public Module, public std::enable_shared_from_this<LoadedModule> {
 public:
  LoadedModule(std::string_view ptx, SourceLocator locator, std::string_view call_chains);
  ~LoadedModule() override;

  Kernel* find_kernel(std::string_view name) override;
  std::vector<Kernel*> kernels() override;
  std::optional<Variable> find_variable(std::string_view name) const override;
  unsigned target() const override { return source_.target; }
  size_t constant_bytes() const override { return source_.constant_size; }

  /// The kernel to which a function pointer of this module points, or null.
  Kernel* kernel_at(uint64_t address);

  const ptx::Module& source() const { return source_; }
  const std::string& source_digest() const { return source_digest_; }
  std::string_view call_chains() const { return call_chains_; }
  std::byte* data() const { return data_; }

  /// "file.cu:12" if the PTX says where that line comes from, else "PTX line 34".
  std::string describe_line(uint32_t ptx_line) const;

 private:
  ptx::Module source_;
  std::string source_digest_;
  SourceLocator locator_;
  std::string call_chains_;
  std::deque<Kernel> kernels_;
  std::byte* data_ = nullptr;
};

}  // namespace heddle::engine

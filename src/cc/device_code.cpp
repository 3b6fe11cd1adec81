#include "cc/device_code.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

#include "container/compression.h"

namespace heddle::cc {
namespace {

using container::Kind;

std::string compressed_bitcode(const llvm::Module& module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return container::compress(bitcode);
}

}  // namespace

void DeviceCode::add_lowered(llvm::Module& module, unsigned target, Linkage linkage,
                             bool with_bitcode) {
  if (with_bitcode) sections_.push_back({Kind::Bitcode, target, compressed_bitcode(module)});
  LoweredModule lowered = lower_to_ptx(module, target, linkage);
  sections_.push_back({Kind::Ptx, target, std::move(lowered.ptx)});
  sections_.push_back({Kind::CallChains, target, std::move(lowered.call_chains)});
}

void DeviceCode::add_relocatable(const llvm::Module& module, unsigned target) {
  sections_.push_back({Kind::Relocatable, target, compressed_bitcode(module)});
}

void DeviceCode::append(DeviceCode other) {
  std::ranges::move(other.sections_, std::back_inserter(sections_));
}

std::vector<container::Section> DeviceCode::ptx() const {
  std::vector<container::Section> sections = view();
  std::erase_if(sections,
                [](const container::Section& section) { return section.kind != Kind::Ptx; });
  return sections;
}

std::string DeviceCode::to_container() const { return container::write_container(view()); }

std::vector<container::Section> DeviceCode::view() const {
  std::vector<container::Section> sections;
  sections.reserve(sections_.size());
  for (const auto& [kind, target, bytes] : sections_) sections.push_back({kind, target, bytes});
  return sections;
}

}  // namespace heddle::cc

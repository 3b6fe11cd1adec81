#include "observe/source_map.h"

#include "ptx/module.h"

namespace heddle::observe {

SourceMap::SourceMap(const events::KernelCode& code) : owner_(code.owner), module_(*code.module) {
  if (!code.call_chains.empty()) chains_ = container::CallChainTable::read(code.call_chains);
}

container::CallChain SourceMap::find(uint32_t ptx_line) const {
  std::optional<ptx::SourceLocation> location = module_.source_location(ptx_line);
  if (!location) return {};
  container::CallChain chain = chains_.find(location->line, location->column);
  if (chain.empty()) chain.push_back({.file = std::string(location->file), .line = location->line});
  return chain;
}

}  // namespace heddle::observe

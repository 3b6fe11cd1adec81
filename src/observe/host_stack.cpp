#include "observe/host_stack.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>
#include <sstream>

#include "observe/location.h"
#include "support/error.h"
#include "toolchain/process.h"

namespace heddle::observe {
namespace {

namespace fs = std::filesystem;
using container::CallChain;
using container::Frame;
using ReturnAddresses = std::vector<void*>;

constexpr int kMaxFrames = 48;
constexpr size_t kAddressesPerCommand = 1000;

struct Stacks {
  std::mutex mutex;
  std::map<ReturnAddresses, HostStack> numbers;
  std::vector<const ReturnAddresses*> by_number = {nullptr};

  std::mutex frames_mutex;
  /// With inlined calls, an address has several frames.
  std::map<void*, CallChain> frames;
};

Stacks& stacks() {
  static auto* all = new Stacks;  // Outlives every static destructor.
  return *all;
}

/// The object file that holds an instruction, and its address there.
struct Place {
  std::string object;
  uintptr_t address = 0;
};

/// Nothing for Heddle's own libraries.
std::optional<Place> find_place(void* return_address) {
  Dl_info info = {};
  link_map* object = nullptr;
  if (dladdr1(return_address, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0)
    return std::nullopt;
  std::error_code ignored;
  // This name serves even if the program has been deleted.
  std::string path = *object->l_name == '\0'
                         ? fmt::format("/proc/{}/exe", getpid())
                         : fs::weakly_canonical(object->l_name, ignored).string();
  if (fs::path(path).filename().string().starts_with("libheddle-")) return std::nullopt;
  return Place{path, reinterpret_cast<uintptr_t>(return_address) - 1 - object->l_addr};
}

/// Removes ":N" from the end.
uint32_t take_number(std::string& text) {
  size_t colon = text.rfind(':');
  if (colon == std::string::npos) return 0;
  uint32_t number = 0;
  std::from_chars(text.data() + colon + 1, text.data() + text.size(), number);
  text.resize(colon);
  return number;
}

Frame read_frame(std::string function, std::string position, const Place& place) {
  Frame frame = {.function = std::move(function)};
  frame.column = take_number(position);
  frame.line = take_number(position);
  std::error_code ignored;
  frame.file = frame.line == 0 ? fs::weakly_canonical(place.object, ignored)
                               : fs::path(position).lexically_normal();
  frame.in_library = frame.line == 0 || frame.file.starts_with("/usr/include/") ||
                     frame.file.starts_with("/usr/lib/") ||
                     frame.file.starts_with(own_installation().llvm().string()) ||
                     frame.file.starts_with(own_installation().headers().string());
  return frame;
}

/// The symbolizer gives two lines for each frame, and an empty one after each address.
void symbolize(std::span<const std::pair<void*, Place>> wanted) {
  toolchain::Command command = {own_installation().symbolizer(), "--no-debuginfod",
                                "--exe=" + wanted.front().second.object};
  for (const auto& [pointer, place] : wanted)
    command.push_back(fmt::format("{:#x}", place.address));
  std::istringstream output;
  try {
    output.str(toolchain::output_of(command).value_or(""));
  } catch (const UserError&) {
    output.str("");  // Frames then have no lines.
  }
  for (const auto& [pointer, place] : wanted) {
    CallChain& chain = stacks().frames[pointer];
    for (std::string function, position;
         std::getline(output, function) && !function.empty() && std::getline(output, position);)
      chain.push_back(read_frame(function, position, place));
  }
}

void learn_frames(std::span<const ReturnAddresses* const> all) {
  std::map<std::string, std::vector<std::pair<void*, Place>>> by_object;
  for (const ReturnAddresses* stack : all) {
    for (void* address : *stack) {
      if (!stacks().frames.try_emplace(address).second) continue;
      std::optional<Place> place = find_place(address);
      if (place && !fs::path(place->object).filename().string().starts_with("libc.so"))
        by_object[place->object].emplace_back(address, *place);
    }
  }
  for (const auto& [object, wanted] : by_object) {
    for (size_t i = 0; i < wanted.size(); i += kAddressesPerCommand)
      symbolize(std::span(wanted).subspan(i, std::min(kAddressesPerCommand, wanted.size() - i)));
  }
}

/// The runtime is part of the program, unless that was linked with the shared one.
bool is_heddles(const Frame& frame) {
  return frame.function.find("__device_stub__") != std::string::npos ||
         frame.function.find("heddle::runtime::") != std::string::npos;
}

ReturnAddresses walk_stack() {
  ReturnAddresses addresses(kMaxFrames);
  addresses.resize(backtrace(addresses.data(), kMaxFrames));
  return addresses;
}

HostStack number_of(ReturnAddresses addresses) {
  std::scoped_lock lock(stacks().mutex);
  auto [entry, is_new] = stacks().numbers.try_emplace(
      std::move(addresses), static_cast<HostStack>(stacks().by_number.size()));
  if (is_new) stacks().by_number.push_back(&entry->first);
  return entry->second;
}

}  // namespace

HostStack capture_host_stack() { return number_of(walk_stack()); }

std::optional<HostStack> capture_interrupted_stack(uintptr_t instruction, Culprit culprit) {
  ReturnAddresses addresses = walk_stack();
  addresses.erase(addresses.begin(),
                  std::ranges::find(addresses, reinterpret_cast<void*>(instruction)));
  // Like a return address, it must lie after the instruction's first byte.
  addresses.resize(std::max<size_t>(addresses.size(), 1));
  addresses.front() =
      reinterpret_cast<void*>(instruction + (culprit == Culprit::Interrupted ? 1 : 0));
  if (!std::ranges::all_of(addresses,
                           [](void* address) { return find_place(address).has_value(); }))
    return std::nullopt;
  return number_of(std::move(addresses));
}

std::vector<CallChain> resolve_host_stacks(std::span<const HostStack> wanted) {
  const ReturnAddresses none;
  std::vector<const ReturnAddresses*> all;
  {
    std::scoped_lock lock(stacks().mutex);
    for (HostStack stack : wanted)
      all.push_back(stack == HostStack() ? &none
                                         : stacks().by_number.at(static_cast<size_t>(stack)));
  }
  std::scoped_lock lock(stacks().frames_mutex);
  learn_frames(all);
  std::vector<CallChain> chains;
  for (const ReturnAddresses* stack : all) {
    CallChain& chain = chains.emplace_back();
    for (void* address : *stack) {
      for (const Frame& frame : stacks().frames[address]) {
        if (!is_heddles(frame) && frame.function != "_start") chain.push_back(frame);
      }
    }
  }
  return chains;
}

}  // namespace heddle::observe

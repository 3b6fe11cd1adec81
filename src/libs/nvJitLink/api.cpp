// nvJitLink's functions. Its inputs and its outputs are PTX, whatever they are called.

#include <nvJitLink.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <span>
#include <sstream>

#include "container/image.h"
#include "libs/common/handles.h"
#include "ptx/link.h"
#include "toolchain/installation.h"

namespace heddle::libs {

const Library kLibrary = {.name = "nvJitLink",
                          .invalid_value = NVJITLINK_ERROR_NULL_INPUT,
                          .invalid_handle = NVJITLINK_ERROR_NULL_INPUT,
                          .not_initialized = NVJITLINK_ERROR_INTERNAL,
                          .out_of_memory = NVJITLINK_ERROR_INTERNAL,
                          .execution_failed = NVJITLINK_ERROR_INTERNAL,
                          .not_supported = NVJITLINK_ERROR_UNRECOGNIZED_INPUT};

namespace jit_link {
namespace {

struct Link {
  unsigned capability = 0;
  std::vector<ptx::LinkInput> inputs;
  std::string errors;
  std::string information;
  std::string result;
};

using Links = Handles<nvJitLinkHandle, Link>;

/// All but the first tune the GPU's assembler.
constexpr std::string_view kOptions[] = {"-arch",
                                         "-maxrregcount",
                                         "-time",
                                         "-verbose",
                                         "-lto",
                                         "-ptx",
                                         "-O",
                                         "-O0",
                                         "-O1",
                                         "-O2",
                                         "-O3",
                                         "-g",
                                         "-lineinfo",
                                         "-ftz",
                                         "-prec-div",
                                         "-prec-sqrt",
                                         "-fma",
                                         "-kernels-used",
                                         "-variables-used",
                                         "-optimize-unused-variables",
                                         "-Xptxas",
                                         "-Xnvvm",
                                         "-split-compile",
                                         "-split-compile-extended",
                                         "-jump-table-density",
                                         "-no-cache",
                                         "-device-stack-protector",
                                         "-r"};

void create(nvJitLinkHandle* handle, uint32_t count, const char** options) {
  nvJitLinkHandle& out = required(handle);
  ensure(count == 0 || options);
  Link link;
  for (const char* option : std::span(options, count)) {
    std::string_view text = &required(option);
    ensure(std::ranges::count(kOptions, text.substr(0, text.find('='))) != 0,
           NVJITLINK_ERROR_UNRECOGNIZED_OPTION);
    if (!text.starts_with("-arch=")) continue;
    text.remove_prefix(text.find('_') + 1);
    std::from_chars(text.data(), text.data() + text.size(), link.capability);
  }
  ensure(link.capability != 0, NVJITLINK_ERROR_MISSING_ARCH);
  out = Links::add(std::move(link));
}

void destroy(nvJitLinkHandle* handle) { Links::remove(std::exchange(required(handle), nullptr)); }

/// Runs `step`, whose exception goes to the log.
void logged(Link& link, nvJitLinkResult otherwise, auto step) try {
  step();
} catch (const std::runtime_error& error) {
  link.errors.append(error.what()).push_back('\n');
  throw Failure{otherwise};
}

void add_data(nvJitLinkHandle handle, nvJitLinkInputType /*type*/, const void* data, size_t size,
              const char* name) {
  Link& link = Links::find(handle);
  std::string image(&required(static_cast<const char*>(data)), size);
  logged(link, NVJITLINK_ERROR_INVALID_INPUT, [&] {
    link.inputs.push_back({name ? name : "", std::string(container::find_ptx(image.c_str(), image,
                                                                             link.capability))});
  });
}

void add_file(nvJitLinkHandle handle, nvJitLinkInputType type, const char* path) {
  std::ifstream file(&required(path), std::ios::binary);
  if (!file) Links::find(handle).errors.append("cannot read ").append(path).push_back('\n');
  ensure(file.is_open(), NVJITLINK_ERROR_INVALID_INPUT);
  std::string bytes = (std::ostringstream() << file.rdbuf()).str();
  add_data(handle, type, bytes.data(), bytes.size(), path);
}

void complete(nvJitLinkHandle handle) {
  Link& link = Links::find(handle);
  logged(link, NVJITLINK_ERROR_PTX_COMPILE, [&] { link.result = ptx::link(link.inputs); });
}

const std::string& result_of(nvJitLinkHandle handle) {
  const std::string& result = Links::find(handle).result;
  ensure(!result.empty(), NVJITLINK_ERROR_INVALID_INPUT);
  return result;
}

const std::string& errors_of(nvJitLinkHandle handle) { return Links::find(handle).errors; }
const std::string& information_of(nvJitLinkHandle handle) {
  return Links::find(handle).information;
}

void get_version(unsigned* major, unsigned* minor) {
  required(major) = toolchain::kCudaMajor;
  required(minor) = toolchain::kCudaMinor;
}

}  // namespace

HEDDLE_EXPORT(nvJitLinkVersion, get_version)
HEDDLE_EXPORT(nvJitLinkCreate, create)
HEDDLE_EXPORT(nvJitLinkDestroy, destroy)
HEDDLE_EXPORT(nvJitLinkAddData, add_data)
HEDDLE_EXPORT(nvJitLinkAddFile, add_file)
HEDDLE_EXPORT(nvJitLinkComplete, complete)
HEDDLE_EXPORT_TEXT(nvJitLinkGetLinkedCubin, result_of)
HEDDLE_EXPORT_TEXT(nvJitLinkGetLinkedPtx, result_of)
HEDDLE_EXPORT_TEXT(nvJitLinkGetErrorLog, errors_of)
HEDDLE_EXPORT_TEXT(nvJitLinkGetInfoLog, information_of)

}  // namespace jit_link
}  // namespace heddle::libs

// The link API. What it calls a cubin is PTX.

#include "ptx/link.h"

#include <vector>

#include "container/image.h"
#include "driver/context.h"
#include "driver/limits.h"
#include "driver/loading.h"
#include "ptx/parse.h"

namespace heddle::driver {
namespace {

struct Link : ObjectWith<CUlinkState> {
  JitOptions options;
  std::vector<ptx::LinkInput> inputs;
  std::string result;
};

void add_input(Link& link, CUjitInputType type, const std::string& image, const char* name) try {
  ensure(type < CU_JIT_NUM_INPUT_TYPES);
  if (type == CU_JIT_INPUT_LIBRARY && image == "!<arch>\n") return;  // Our empty libcudadevrt.a.
  if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY)
    refuse("linking host objects and libraries while a program runs");
  std::string text(container::find_ptx(image.c_str(), image, kCapability));
  ptx::parse(text);  // Here an error's line is still that of its input.
  link.inputs.push_back({name ? name : "", std::move(text)});
} catch (...) {
  link.options.reject();
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuLinkCreate(unsigned int option_count, CUjit_option* options, void** values,
                      CUlinkState* state) {
  return call([&] {
    CUlinkState& out = required(state);
    JitOptions read(option_count, options, values);
    auto link = create<Link>(&current_context());
    link->options = read;
    out = link->handle();
  });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size,
                       const char* name, unsigned int /*option_count*/, CUjit_option* /*options*/,
                       void** /*values*/) {
  return call([&] {
    Link& link = find<Link>(state);
    add_input(link, type, {&required(static_cast<char*>(data)), size}, name);
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path,
                       unsigned int /*option_count*/, CUjit_option* /*options*/,
                       void** /*values*/) {
  return call([&] { add_input(find<Link>(state), type, read_image(path), path); });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size) {
  return call([&] {
    Link& link = find<Link>(state);
    try {
      link.result = ptx::link(link.inputs);
    } catch (...) {
      link.options.reject();
    }
    required(image) = link.result.data();
    answer(size, link.result.size() + 1);
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return call([&] { withdraw(find<Link>(state)); });
}

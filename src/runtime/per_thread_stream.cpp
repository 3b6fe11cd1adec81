// The twins that programs with per-thread default streams call instead of the plain functions.

#include "runtime/call.h"

namespace heddle::runtime {
namespace {

struct PerThreadScope {
  PerThreadScope() { this_thread.default_stream = CU_STREAM_PER_THREAD; }
  ~PerThreadScope() { this_thread.default_stream = nullptr; }
};

}  // namespace
}  // namespace heddle::runtime

#define HEDDLE_FUNCTION(Result, name, parameters, arguments)                        \
  extern "C" __attribute__((visibility("default"))) Result name##_ptsz parameters { \
    heddle::runtime::PerThreadScope scope;                                          \
    return name arguments;                                                          \
  }
#include "per_thread_functions.inc"

// PTX that another compiler, or nobody's compiler, wrote.
#include <cuda.h>

#include <string>

#include "cases.h"

/// A module whose kernel has `instruction` on line 11.
std::string module_with(const std::string& instruction) {
  return R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry handmade(.param .u64 .ptr .global .align 16 out,
                         .param .u64 .ptr .align 4 in) {
  .reg .b64 %rd<2>;
  .reg .b32 %r<2>;
  ld.param.u64 %rd0, [out];
  ld.param.u64 %rd1, [in];
  ld.u32 %r0, [%rd1];
  )" + instruction +
         R"(
  st.global.u32 [%rd0], %r1;
  ret;
})";
}

/// Returns the first error on the way from the text to a result in `out`.
CUresult run(const std::string& ptx, Array<int>& out) {
  Array<int> in(1, [](int) { return 41; });
  int* pointers[] = {out, in};
  void* arguments[] = {&pointers[0], &pointers[1]};
  CUmodule module;
  CUfunction kernel;
  if (CUresult error = cuModuleLoadData(&module, ptx.c_str())) return error;
  if (CUresult error = cuModuleGetFunction(&kernel, module, "handmade")) return error;
  if (CUresult error = cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr)) {
    return error;
  }
  return cuCtxSynchronize();
}

CASE(pointer_attributes) {
  Array<int> out(1);
  CHECK_EQ(run(module_with("add.s32 %r1, %r0, 1;"), out), CUDA_SUCCESS);
  CHECK_EQ(out.to_host()[0], 42);
}

void expect_refused(const std::string& ptx) {
  Array<int> out(1);
  CHECK_EQ(run(ptx, out), CUDA_ERROR_INVALID_PTX);
  CHECK_EQ(out.to_host()[0], 0);
  pointer_attributes();
}

CASE(unknown_instruction) { expect_refused(module_with("frobnicate.s32 %r1, %r0;")); }
CASE(unknown_modifier) { expect_refused(module_with("add.sideways.s32 %r1, %r0, 1;")); }
CASE(missing_operand) { expect_refused(module_with("add.s32 %r1, %r0;")); }
CASE(undeclared_register) { expect_refused(module_with("add.s32 %r1, %r7, 1;")); }
CASE(undefined_label) { expect_refused(module_with("bra nowhere;")); }
CASE(truncated) { expect_refused(module_with("").substr(0, 200)); }
CASE(endless_nesting) { expect_refused(module_with(std::string(1'000'000, '{'))); }

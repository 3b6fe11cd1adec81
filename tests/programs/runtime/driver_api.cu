// nvcc: -lcuda
// Contexts and modules in the driver API, and the runtime working in the same contexts.
#include <cuda.h>

#include "expect.h"

const char* const kPtx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .align 4 .u32 cell = 5;
.visible .entry add(.param .u8 unused, .param .u32 amount) {
  .reg .u32 n;
  ld.param.u32 n, [amount];
  red.global.add.u32 [cell], n;
}
)";

CUcontext current() {
  CUcontext context;
  CHECK_CUDA(cuCtxGetCurrent(&context));
  return context;
}

void test_contexts() {
  CUcontext first, second, popped, primary;
  EXPECT_EQ(cuCtxGetCurrent(&first), CUDA_ERROR_NOT_INITIALIZED);
  EXPECT_EQ(cuInit(1), CUDA_ERROR_INVALID_VALUE);
  CHECK_CUDA(cuInit(0));
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuCtxPopCurrent(&popped), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuCtxCreate(&first, nullptr, 0, 99), CUDA_ERROR_INVALID_DEVICE);
  CHECK_CUDA(cuCtxCreate(&first, nullptr, 0, 0));
  CHECK_CUDA(cuCtxCreate(&second, nullptr, 0, 0));
  {
    DeviceArray<int> cell(1);
    append<<<1, 1>>>(cell.data(), 4);
    EXPECT_EQ(read(cell.data()), 4);
    EXPECT_OK(
        cuPointerGetAttribute(&popped, CU_POINTER_ATTRIBUTE_CONTEXT, CUdeviceptr(cell.data())));
    EXPECT_EQ(popped, second);
  }
  EXPECT_OK(cuCtxAttach(&popped, 0));
  EXPECT_OK(cuCtxDetach(popped));
  EXPECT_EQ(current(), second);
  EXPECT_OK(cuCtxDestroy(second));
  EXPECT_EQ(current(), first);
  std::thread([] { EXPECT_EQ(current(), 0); }).join();
  EXPECT_OK(cuCtxPopCurrent(&popped));
  EXPECT_OK(cuCtxDestroy(popped));

  unsigned flags = 0;
  int is_active = 1;
  EXPECT_OK(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
  EXPECT_EQ(is_active, 0);
  EXPECT_OK(cudaFree(nullptr));
  EXPECT_OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT_EQ(current(), primary);
  EXPECT_OK(cuDevicePrimaryCtxRelease(0));
}

void test_memory() {
  CUdeviceptr memory, begin;
  size_t bytes = 0;
  EXPECT_EQ(cuMemAlloc(&memory, 0), CUDA_ERROR_INVALID_VALUE);
  CHECK_CUDA(cuMemAlloc(&memory, 64));
  EXPECT_OK(cuMemGetAddressRange(&begin, &bytes, memory + 9));
  EXPECT(begin == memory && bytes == 64);
  EXPECT_OK(cuMemsetD32(memory, 0x01020304, 16));
  EXPECT_OK(cuMemsetD2D16(memory + 2, 32, 0xabcd, 1, 2));
  EXPECT_EQ(cuMemsetD32(memory + 2, 0, 1), CUDA_ERROR_INVALID_VALUE);
  unsigned column[2] = {};
  CUDA_MEMCPY2D copy = {};  // NOLINT(bugprone-invalid-enum-default-initialization)
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = memory;
  copy.srcPitch = 32;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = column;
  copy.dstPitch = copy.WidthInBytes = 4;
  copy.Height = 2;
  EXPECT_OK(cuMemcpy2D(&copy));
  EXPECT_EQ(column[1], 0xabcd0304);
  CUDA_MEMCPY3D_PEER peer = {};  // NOLINT(bugprone-invalid-enum-default-initialization)
  peer.srcMemoryType = peer.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  peer.srcContext = peer.dstContext = current();
  peer.srcDevice = memory;
  peer.dstDevice = memory + 8;
  peer.srcPitch = peer.dstPitch = peer.WidthInBytes = 4;
  peer.srcHeight = peer.dstHeight = peer.Height = peer.Depth = 1;
  EXPECT_OK(cuMemcpy3DPeer(&peer));
  EXPECT_EQ(read(reinterpret_cast<unsigned*>(memory + 8)), 0xabcd0304);
  EXPECT_EQ(cuMemcpyHtoD(CUdeviceptr(column), column + 1, 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpyDtoH(column, CUdeviceptr(column + 1), 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuPointerGetAttribute(&bytes, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CUdeviceptr(column)),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemFree(memory));
  EXPECT_EQ(cuMemFree(memory), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemFree(0));
}

void test_modules() {
  CUmodule module, twin;
  CUfunction add;
  CUdeviceptr cell;
  CHECK_CUDA(cuModuleLoadData(&module, kPtx));
  CHECK_CUDA(cuModuleLoadData(&twin, kPtx));
  CHECK_CUDA(cuModuleGetFunction(&add, module, "add"));
  size_t offset = 0, size = 0;
  EXPECT_OK(cuFuncGetParamInfo(add, 1, &offset, &size));
  EXPECT(offset == 4 && size == 4);
  unsigned amount = 2;
  void* arguments[] = {&amount, &amount};
  EXPECT_OK(cuLaunchKernel(add, 3, 1, 1, 5, 1, 1, 0, nullptr, arguments, nullptr));
  EXPECT_EQ(cuLaunchKernel(add, 1, 1, 1, 1025, 1, 1, 0, nullptr, arguments, nullptr),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr),
            CUDA_ERROR_INVALID_HANDLE);
  EXPECT_OK(cuModuleGetGlobal(&cell, nullptr, module, "cell"));
  EXPECT_EQ(read(reinterpret_cast<int*>(cell)), 35);
  EXPECT_OK(cuFuncSetBlockShape(add, 2, 2, 1));
  EXPECT_OK(cuParamSeti(add, 4, 10));
  EXPECT_OK(cuParamSetSize(add, 8));
  EXPECT_OK(cuLaunchGrid(add, 1, 3));
  EXPECT_EQ(read(reinterpret_cast<int*>(cell)), 155);
  EXPECT_OK(cuModuleGetGlobal(&cell, nullptr, twin, "cell"));
  EXPECT_EQ(read(reinterpret_cast<int*>(cell)), 5);
  EXPECT_EQ(cuModuleGetGlobal(&cell, nullptr, module, "absent"), CUDA_ERROR_NOT_FOUND);
  EXPECT_OK(cuModuleUnload(module));

  char log[256] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  const char* bad = ".version 7.0\n.target sm_70\n.address_size 64\n.entry k() { frobnicate; }";
  EXPECT_EQ(cuModuleLoadDataEx(&module, bad, 2, options, values), CUDA_ERROR_INVALID_PTX);
  EXPECT(std::strstr(log, "frobnicate"));
  EXPECT_EQ(cuModuleLoadData(&module, "this is plain text and no module"),
            CUDA_ERROR_INVALID_IMAGE);
  EXPECT_EQ(cuModuleLoadData(&module, nullptr), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuModuleLoad(&module, "/no such folder/a.ptx"), CUDA_ERROR_FILE_NOT_FOUND);

  void* function = nullptr;
  CUdriverProcAddressQueryResult status;
  CHECK_CUDA(cuGetProcAddress("cuMemAlloc", &function, CUDA_VERSION, 0, &status));
  EXPECT_OK(reinterpret_cast<decltype(&cuMemAlloc)>(function)(&cell, 4));
  EXPECT_OK(cuGetProcAddress("cuAbsent", &function, CUDA_VERSION, 0, &status));
  EXPECT_EQ(status, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

void test_stream_values() {
  DeviceArray<int> cells(2);
  CUdeviceptr flag = CUdeviceptr(cells.data() + 1);
  CUstream waiter, writer;
  CHECK_CUDA(cuStreamCreate(&waiter, 0));
  CHECK_CUDA(cuStreamCreate(&writer, 0));
  append<<<1, 1>>>(cells.data(), 1);
  CHECK_KERNELS();
  EXPECT_OK(cuStreamWaitValue32(waiter, flag, 5, CU_STREAM_WAIT_VALUE_GEQ));
  append<<<1, 1, 0, waiter>>>(cells.data(), 3);
  append<<<1, 1, 0, writer>>>(cells.data(), 2);
  EXPECT_OK(cuStreamWriteValue32(writer, flag, 6, 0));
  EXPECT_EQ(read(cells.data()), 123);
}

int main() {
  test_contexts();
  test_memory();
  test_modules();
  test_stream_values();
  return expect::exit_status();
}

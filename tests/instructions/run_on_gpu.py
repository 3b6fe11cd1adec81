#!/usr/bin/env python3
"""Runs the cases that `record-answers generate FOLDER` wrote, with NVIDIA's driver.

Each output goes to FOLDER/outputs. The cases that the driver refuses are printed with its reason.
"""

import ctypes
import functools
import multiprocessing
import sys
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path

BUFFER_BYTES = 1 << 20
JIT_ERROR_LOG_BUFFER = 5
JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6


class Gpu:
    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        context = c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.input, self.output = c_void_p(), c_void_p()
        for buffer in (self.input, self.output):
            self.call("cuMemAlloc_v2", byref(buffer), c_size_t(BUFFER_BYTES))

    def call(self, name: str, *arguments: object) -> None:
        if error := getattr(self.driver, name)(*arguments):
            raise RuntimeError(f"{name} gave error {error}")

    def load(self, ptx: str) -> c_void_p:
        module = c_void_p()
        log = ctypes.create_string_buffer(1024)
        options = (ctypes.c_int * 2)(JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
        values = (c_void_p * 2)(ctypes.addressof(log), len(log))
        if self.driver.cuModuleLoadDataEx(byref(module), ptx.encode(), 2, options, values):
            raise ValueError(log.value.decode().partition("\n")[0])
        return module

    def run(self, ptx: str, blocks: int, data: bytes, output_bytes: int) -> bytes:
        module, kernel = self.load(ptx), c_void_p()
        self.call("cuModuleGetFunction", byref(kernel), module, b"test")
        self.call("cuMemcpyHtoD_v2", self.input, data, c_size_t(len(data)))
        self.call("cuMemsetD8_v2", self.output, 0, c_size_t(output_bytes))
        arguments = (c_void_p * 2)(ctypes.addressof(self.input), ctypes.addressof(self.output))
        self.call("cuLaunchKernel", kernel, blocks, 1, 1, 32, 1, 1, 0, None, arguments, None)
        output = ctypes.create_string_buffer(output_bytes)
        self.call("cuMemcpyDtoH_v2", output, self.output, c_size_t(output_bytes))
        self.call("cuModuleUnload", module)
        return output.raw


@functools.cache
def gpu() -> Gpu:
    return Gpu()


def run_case(folder: Path, case: str) -> None:
    instruction, launch, ptx = case.split("\n", 2)
    data, blocks, output_bytes = launch.split()
    try:
        output = gpu().run(ptx, int(blocks), (folder / data).read_bytes(), int(output_bytes))
        (folder / "outputs" / instruction).write_bytes(output)
    except ValueError as refusal:
        print(f"{instruction}: {refusal}", flush=True)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: run_on_gpu.py FOLDER")
    folder = Path(sys.argv[1])
    (folder / "outputs").mkdir(exist_ok=True)
    cases = (folder / "cases.txt").read_text().split("\f")[:-1]
    with multiprocessing.Pool(6) as pool:
        pool.map(functools.partial(run_case, folder), cases, chunksize=16)


if __name__ == "__main__":
    main()

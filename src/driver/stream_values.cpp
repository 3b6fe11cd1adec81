// Streams that write a word of memory, or wait for one.

#include <chrono>
#include <thread>

#include "driver/observed.h"
#include "driver/stream.h"
#include "driver/transfer.h"

namespace heddle::driver {
namespace {

template <class Word>
struct Target {
  Region region;

  Target(const Stream& stream, CUdeviceptr address) : region{pointer_to(address)} {
    if (stream.capture) refuse("capturing a stream's write of a value, or its wait for one");
    ensure(address % sizeof(Word) == 0);
    locate(region, {sizeof(Word)}, Pageable::Refused);
  }

  std::atomic_ref<Word> word() const {
    return std::atomic_ref(*reinterpret_cast<Word*>(region.begin));
  }
};

template <class Word>
bool is_met(unsigned condition, Word word, Word value) {
  switch (condition) {
    case CU_STREAM_WAIT_VALUE_GEQ: return static_cast<std::make_signed_t<Word>>(word - value) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ: return word == value;
    case CU_STREAM_WAIT_VALUE_AND: return (word & value) != 0;
    default: return ~(word | value) != 0;
  }
}

template <class Word>
void wait_for_value(CUstream handle, CUdeviceptr address, Word value, unsigned condition) {
  Stream& stream = find_stream(handle);
  ensure(condition <= CU_STREAM_WAIT_VALUE_NOR);
  Target<Word> target(stream, address);
  engine::Queue& queue = queue_for_work(stream);
  ObservedWork observed(queue, ValueWait());
  queue.call([=, faults = stream.context->faults] {
    while (!is_met<Word>(condition, target.word(), value) && !faults->fault())
      std::this_thread::sleep_for(std::chrono::microseconds(50));
  });
}

template <class Word>
void write_value(CUstream handle, CUdeviceptr address, Word value, unsigned flags) {
  Stream& stream = find_stream(handle);
  ensure(has_only(flags, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
  Target<Word> target(stream, address);
  engine::Queue& queue = queue_for_work(stream);
  ObservedWork observed(queue, HostCall());
  queue.run([=] { target.word() = value; });
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                             unsigned int flags) {
  return call([&] { wait_for_value(stream, address, value, flags); });
}

CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                             unsigned int flags) {
  return call([&] { wait_for_value(stream, address, value, flags); });
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                              unsigned int flags) {
  return call([&] { write_value(stream, address, value, flags); });
}

CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                              unsigned int flags) {
  return call([&] { write_value(stream, address, value, flags); });
}

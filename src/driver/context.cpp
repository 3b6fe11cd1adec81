#include "driver/context.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "driver/capture.h"
#include "driver/device.h"
#include "driver/limits.h"
#include "driver/memory.h"
#include "driver/memory_pool.h"
#include "driver/observed.h"
#include "driver/stream.h"
#include "engine/device.h"

namespace heddle::driver {
namespace {

struct ActiveContexts : std::vector<Context*> {};

/// A thread's stack of contexts. It has no destructor, so static destructors can still use it.
struct ContextStack {
  Context* top;
  ContextStack* rest;

  void push(Context& context) { *this = {&context, top ? new ContextStack(*this) : nullptr}; }

  void pop() {
    std::unique_ptr<ContextStack> below(rest);
    *this = below ? *below : ContextStack{};
  }
};

constinit thread_local ContextStack context_stack = {};
constinit thread_local bool is_in_callback = false;

Context& find_context(CUcontext handle) {
  return find<Context>(handle, CUDA_ERROR_INVALID_CONTEXT);
}

/// The given context or else the current one, whether or not a kernel has faulted in it.
Context& active_context(CUcontext handle = nullptr) {
  Context* context = handle ? &find_context(handle) : context_stack.top;
  if (!context) throw Failure{CUDA_ERROR_INVALID_CONTEXT};
  ensure(context->is_active(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *context;
}

void check_flags(unsigned flags) {
  ensure(has_only(flags, CU_CTX_FLAGS_MASK) && std::popcount(flags & CU_CTX_SCHED_MASK) <= 1);
}

Context& create_context(CUdevice device) {
  Context& context = *create<Context>();
  context.device = device;
  return context;
}

Context& primary_context(CUdevice ordinal) {
  Device& device = find_device(ordinal);
  if (!device.primary_context) device.primary_context = &create_context(ordinal);
  return *device.primary_context;
}

void activate(Context& context) {
  CUresult fault = find_device(context.device).fault;
  ensure(fault == CUDA_SUCCESS, fault);
  context.life = Object::new_id();
  context.faults = std::make_shared<engine::FaultDomain>();
  context.nominal_limits = {{CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT, 2048},
                            {CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 64},
                            {CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 0}};
  context.legacy_stream = create_stream(context, CU_STREAM_DEFAULT);
  lasting<ActiveContexts>().push_back(&context);
}

void deactivate(Context& context) {
  if (!context.is_active()) return;
  wait_for_all_contexts();
  engine::flush_printf();
  if (CUresult fault = context.is_active() ? context.status() : CUDA_SUCCESS)
    find_device(context.device).fault = fault;
  abandon_captures(context);
  free_blocks(context);
  withdraw_all(context);
  static_cast<ContextState&>(context) = {};
  auto& active = lasting<ActiveContexts>();
  std::erase(active, &context);
  for (Context* other : active) other->peers.erase(&context);
  if (active.empty()) engine::reset_device();
}

void wait_for(std::span<Context* const> contexts) {
  ensure(!is_in_callback, CUDA_ERROR_NOT_PERMITTED);
  std::vector<engine::Marker> markers;
  for (Context* context : contexts) {
    for (const auto& stream : context->streams) markers.push_back(stream->queue.mark());
    std::erase_if(context->streams, [](const auto& stream) {
      return stream->is_destroyed && stream->queue.mark().is_reached();
    });
  }
  for (const engine::Marker& marker : markers) wait_on_host(marker, events::WaitReason::Device);
}

std::optional<engine::Limit> engine_limit(CUlimit limit) {
  switch (limit) {
    case CU_LIMIT_STACK_SIZE: return engine::Limit::StackBytes;
    case CU_LIMIT_PRINTF_FIFO_SIZE: return engine::Limit::PrintfBytes;
    case CU_LIMIT_MALLOC_HEAP_SIZE: return engine::Limit::HeapBytes;
    default: return std::nullopt;
  }
}

size_t& nominal_limit(Context& context, CUlimit limit) {
  ensure(limit != CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, CUDA_ERROR_UNSUPPORTED_LIMIT);
  ensure(context.nominal_limits.contains(limit));
  return context.nominal_limits[limit];
}

}  // namespace

CUresult result_of(const engine::FaultDomain& faults) {
  using enum engine::Fault;
  std::optional<engine::Fault> fault = faults.fault();
  if (!fault) return CUDA_SUCCESS;
  switch (*fault) {
    case IllegalAddress:
    case StackOverflow: return CUDA_ERROR_ILLEGAL_ADDRESS;
    case MisalignedAddress: return CUDA_ERROR_MISALIGNED_ADDRESS;
    case Assertion: return CUDA_ERROR_ASSERT;
    case BadFunctionPointer: return CUDA_ERROR_INVALID_PC;
    case IllegalInstruction: return CUDA_ERROR_ILLEGAL_INSTRUCTION;
    case Deadlock:
    case Timeout: return CUDA_ERROR_LAUNCH_TIMEOUT;
    default: return CUDA_ERROR_LAUNCH_FAILED;
  }
}

CUresult Context::status() const {
  return is_active() ? result_of(*faults) : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CallbackScope::CallbackScope() {
  engine::flush_printf();
  is_in_callback = true;
}

CallbackScope::~CallbackScope() { is_in_callback = false; }

void Context::check() const {
  ensure(!is_in_callback, CUDA_ERROR_NOT_PERMITTED);
  CUresult result = status();
  if (result == CUDA_SUCCESS) return;
  engine::flush_printf();  // What a kernel printed before its fault often explains it.
  throw Failure{result};
}

Context& current_context() {
  Context& context = active_context();
  context.check();
  return context;
}

void wait_for_all_contexts() { wait_for(lasting<ActiveContexts>()); }

void release_when_idle(const std::shared_ptr<void>& resource) {
  for (const Context* context : lasting<ActiveContexts>()) {
    for (const auto& stream : context->streams) {
      if (!stream->queue.mark().is_reached()) stream->queue.run([resource] {});
    }
  }
}

void finish_wait(const Context& context) {
  engine::flush_printf();
  shrink_pools();
  context.check();
}

}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return call([&] {
    Context& primary = primary_context(device);
    required(context) = primary.handle();
    if (!primary.is_active()) activate(primary);
    ++find_device(device).primary_references;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return call([&] {
    int& references = find_device(device).primary_references;
    ensure(references > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (--references == 0) deactivate(primary_context(device));
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return call([&] {
    deactivate(primary_context(device));
    primary_context(device).flags = 0;
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int* flags, int* active) {
  return call([&] {
    required(flags) = primary_context(device).flags;
    required(active) = primary_context(device).is_active();
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags) {
  return call([&] {
    check_flags(flags);
    primary_context(device).flags = flags;
  });
}

CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned int flags,
                     CUdevice device) {
  return call([&] {
    CUcontext& out = required(context);
    find_device(device);
    check_flags(flags);
    if (parameters && (parameters->numExecAffinityParams != 0 || parameters->cigParams))
      refuse("contexts with an execution affinity or for graphics");
    Context& created = create_context(device);
    created.flags = flags;
    activate(created);
    context_stack.push(created);
    out = created.handle();
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return call([&] {
    ensure(context != nullptr);
    Context& doomed = active_context(context);
    ensure(&doomed != find_device(doomed.device).primary_context, CUDA_ERROR_INVALID_CONTEXT);
    deactivate(doomed);
    if (context_stack.top == &doomed) context_stack.pop();
  });
}

CUresult cuCtxAttach(CUcontext* context, unsigned int flags) {
  return call([&] {
    ensure(flags == 0);
    required(context) = current_context().handle();
    ++current_context().attachments;
  });
}

CUresult cuCtxDetach(CUcontext context) {
  bool is_last = false;
  CUresult result = call([&] {
    unsigned& attachments = active_context(context).attachments;
    is_last = attachments == 0;
    if (!is_last) --attachments;
  });
  return is_last ? cuCtxDestroy(context) : result;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return call(
      [&] { required(context) = context_stack.top ? context_stack.top->handle() : nullptr; });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return call([&] {
    if (context) {
      context_stack.top = &find_context(context);
    } else {
      context_stack.pop();
    }
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return call([&] {
    ensure(context != nullptr);
    context_stack.push(find_context(context));
  });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return call([&] {
    if (!context_stack.top) throw Failure{CUDA_ERROR_INVALID_CONTEXT};
    answer(context, context_stack.top->handle());
    context_stack.pop();
  });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return call([&] { required(device) = active_context().device; });
}

CUresult cuCtxGetFlags(unsigned int* flags) {
  return call([&] { required(flags) = active_context().flags; });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return call([&] { required(id) = active_context(context).life; });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned int* version) {
  return call([&] {
    active_context(context);
    required(version) = 3020;  // The last version that changed what a context is.
  });
}

CUresult cuCtxSynchronize() {
  return call([] {
    Context* context = &active_context();
    forbid_if_capturing(*context);
    wait_for({&context, 1});
    finish_wait(*context);
  });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return call([&] {
    Context& context = current_context();
    std::optional<engine::Limit> real = engine_limit(limit);
    required(value) = real ? engine::limit(*real) : nominal_limit(context, limit);
  });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return call([&] {
    Context* context = &current_context();
    if (std::optional<engine::Limit> real = engine_limit(limit)) {
      wait_for({&context, 1});
      finish_wait(*context);
      ensure(engine::set_limit(*real, value));
    } else {
      nominal_limit(*context, limit) = value;
    }
  });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* config) {
  return call([&] { required(config) = current_context().cache_config; });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return call([&] {
    ensure(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    current_context().cache_config = config;
  });
}

// As on an H100, the width of a bank is fixed.
CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config) {
  return call([&] {
    current_context();
    required(config) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
  });
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  return call([&] {
    current_context();
    ensure(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
  });
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return call([&] {
    current_context();
    answer(least, kLeastPriority);
    answer(greatest, kGreatestPriority);
  });
}

CUresult cuCtxResetPersistingL2Cache() {
  return call([] { current_context(); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags) {
  return call([&] {
    Context& context = current_context();
    ensure(flags == 0);
    ensure(find_context(peer).device != context.device, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    ensure(context.peers.insert(&active_context(peer)).second,
           CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return call([&] {
    ensure(current_context().peers.erase(&find_context(peer)), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  });
}

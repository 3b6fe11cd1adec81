// The parameters of graph nodes. Each typed function builds a cudaGraphNodeParams and hands it to
// one of three general ones, which add a node, change it, or change it in an executable graph.

#include "runtime/copy.h"

namespace heddle::runtime {
namespace {

using runtime::to_driver;

/// The union's first member spans it, so all of it is zero, as the driver demands.
template <class Parameters, class Type>
Parameters blank(Type type) {
  return {alike<decltype(Parameters::type)>(type)};
}

template <class Member, class Value>
cudaGraphNodeParams make(cudaGraphNodeType type, Member cudaGraphNodeParams::* member,
                         const Value& value) {
  auto parameters = blank<cudaGraphNodeParams>(type);
  parameters.*member = {value};
  return parameters;
}

cudaGraphNodeParams kernel_node(const cudaKernelNodeParams* kernel) {
  return make(cudaGraphNodeTypeKernel, &cudaGraphNodeParams::kernel, required(kernel));
}

cudaGraphNodeParams copy_node(const cudaMemcpy3DParms* copy) {
  auto parameters = blank<cudaGraphNodeParams>(cudaGraphNodeTypeMemcpy);
  parameters.memcpy.copyParams = required(copy);
  return parameters;
}

cudaGraphNodeParams copy_node(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  cudaMemcpy3DParms copy = {.srcPtr = {const_cast<void*>(from), bytes, bytes, 1},
                            .dstPtr = {to, bytes, bytes, 1},
                            .extent = {bytes, 1, 1},
                            .kind = kind};
  return copy_node(&copy);
}

cudaGraphNodeParams fill_node(const cudaMemsetParams* fill) {
  return make(cudaGraphNodeTypeMemset, &cudaGraphNodeParams::memset, required(fill));
}

cudaGraphNodeParams host_node(const cudaHostNodeParams* host) {
  return make(cudaGraphNodeTypeHost, &cudaGraphNodeParams::host, required(host));
}

cudaGraphNodeParams child_node(cudaGraph_t child) {
  return make(cudaGraphNodeTypeGraph, &cudaGraphNodeParams::graph, child);
}

cudaGraphNodeParams record_node(cudaEvent_t event) {
  return make(cudaGraphNodeTypeEventRecord, &cudaGraphNodeParams::eventRecord, event);
}

cudaGraphNodeParams wait_node(cudaEvent_t event) {
  return make(cudaGraphNodeTypeWaitEvent, &cudaGraphNodeParams::eventWait, event);
}

CUgraphNodeParams to_driver(const cudaGraphNodeParams& node) {
  Context& context = enter_context();
  auto out = blank<CUgraphNodeParams>(node.type);
  switch (node.type) {
    case cudaGraphNodeTypeKernel: {
      const auto& [kernel, grid, block, shared_bytes, arguments, extra] = node.kernel;
      out.kernel = {context.function(kernel),
                    grid.x,
                    grid.y,
                    grid.z,
                    block.x,
                    block.y,
                    block.z,
                    shared_bytes,
                    arguments,
                    extra};
      break;
    }
    case cudaGraphNodeTypeMemcpy:
      out.memcpy = {.copyCtx = context.handle(), .copyParams = to_driver(node.memcpy.copyParams)};
      break;
    case cudaGraphNodeTypeMemset: {
      const auto& [to, pitch, value, element_bytes, width, height] = node.memset;
      out.memset = {address_of(to), pitch, value, element_bytes, width, height, context.handle()};
      break;
    }
    case cudaGraphNodeTypeHost: out.host = {node.host.fn, node.host.userData}; break;
    case cudaGraphNodeTypeGraph: out.graph = {node.graph.graph}; break;
    case cudaGraphNodeTypeWaitEvent: out.eventWait = {node.eventWait.event}; break;
    case cudaGraphNodeTypeEventRecord: out.eventRecord = {node.eventRecord.event}; break;
    case cudaGraphNodeTypeMemAlloc:
      out.alloc = alike<CUDA_MEM_ALLOC_NODE_PARAMS>(node.alloc);
      break;
    case cudaGraphNodeTypeMemFree: out.free = {address_of(node.free.dptr)}; break;
    case cudaGraphNodeTypeConditional:
      out.conditional = {node.conditional.handle,
                         alike<CUgraphConditionalNodeType>(node.conditional.type),
                         node.conditional.size, nullptr, context.handle()};
      break;
    default: break;
  }
  return out;
}

CUresult add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
             size_t count, const cudaGraphNodeParams& parameters) {
  CUgraphNodeParams converted = to_driver(parameters);
  return cuGraphAddNode(node, graph, dependencies, nullptr, count, &converted);
}

CUresult change(cudaGraphNode_t node, const cudaGraphNodeParams& parameters) {
  CUgraphNodeParams converted = to_driver(parameters);
  return cuGraphNodeSetParams(node, &converted);
}

CUresult change(cudaGraphExec_t executable, cudaGraphNode_t node,
                const cudaGraphNodeParams& parameters) {
  CUgraphNodeParams converted = to_driver(parameters);
  return cuGraphExecNodeSetParams(executable, node, &converted);
}

}  // namespace
}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies,
                             const cudaGraphEdgeData* edge_data, size_t count,
                             cudaGraphNodeParams* parameters) {
  return call([&] {
    CUgraphNodeParams converted = to_driver(required(parameters));
    check(cuGraphAddNode(node, graph, dependencies, alike_pointer<const CUgraphEdgeData>(edge_data),
                         count, &converted));
    if (parameters->type == cudaGraphNodeTypeMemAlloc) {
      parameters->alloc.dptr = pointer_to(converted.alloc.dptr);
    } else if (parameters->type == cudaGraphNodeTypeConditional) {
      parameters->conditional.phGraph_out = converted.conditional.phGraph_out;
    }
  });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return call([&] {
    auto general =
        make(cudaGraphNodeTypeMemAlloc, &cudaGraphNodeParams::alloc, required(parameters));
    cudaError_t error = cudaGraphAddNode(node, graph, dependencies, nullptr, count, &general);
    parameters->dptr = general.alloc.dptr;
    return error;
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return call([&](Context& context) {
    CUDA_KERNEL_NODE_PARAMS kernel = {};
    check(cuGraphKernelNodeGetParams(node, &kernel));
    required(parameters) = {const_cast<void*>(context.kernel(kernel.func)),
                            {kernel.gridDimX, kernel.gridDimY, kernel.gridDimZ},
                            {kernel.blockDimX, kernel.blockDimY, kernel.blockDimZ},
                            kernel.sharedMemBytes,
                            kernel.kernelParams,
                            kernel.extra};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* copy) {
  return call([&] {
    CUDA_MEMCPY3D described;
    check(cuGraphMemcpyNodeGetParams(node, &described));
    required(copy) = from_driver(described);
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return call([&] { return add(node, graph, dependencies, count, kernel_node(parameters)); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemcpy3DParms* copy) {
  return call([&] { return add(node, graph, dependencies, count, copy_node(copy)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return call(
      [&] { return add(node, graph, dependencies, count, copy_node(to, from, bytes, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count,
                                           const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return call([&](Context& context) {
    return add(
        node, graph, dependencies, count,
        copy_node(symbol_destination(context, symbol, offset, bytes, kind), from, bytes, kind));
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count,
                                             void* to, const void* symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  return call([&](Context& context) {
    return add(node, graph, dependencies, count,
               copy_node(to, symbol_source(context, symbol, offset, bytes, kind), bytes, kind));
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemsetParams* parameters) {
  return call([&] { return add(node, graph, dependencies, count, fill_node(parameters)); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* dependencies, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return call([&] { return add(node, graph, dependencies, count, host_node(parameters)); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* dependencies, size_t count,
                                       cudaGraph_t child) {
  return call([&] { return add(node, graph, dependencies, count, child_node(child)); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* dependencies, size_t count) {
  return call([&] {
    return add(node, graph, dependencies, count,
               blank<cudaGraphNodeParams>(cudaGraphNodeTypeEmpty));
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* dependencies, size_t count,
                                        cudaEvent_t event) {
  return call([&] { return add(node, graph, dependencies, count, record_node(event)); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* dependencies, size_t count,
                                      cudaEvent_t event) {
  return call([&] { return add(node, graph, dependencies, count, wait_node(event)); });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, size_t count,
                                    void* pointer) {
  return call([&] {
    return add(node, graph, dependencies, count,
               make(cudaGraphNodeTypeMemFree, &cudaGraphNodeParams::free, pointer));
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return call([&] {
    return cuGraphMemsetNodeGetParams(node, alike_pointer<CUDA_MEMSET_NODE_PARAMS>(parameters));
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return call([&] {
    return cuGraphHostNodeGetParams(node, alike_pointer<CUDA_HOST_NODE_PARAMS>(parameters));
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return call([&] { return cuGraphChildGraphNodeGetGraph(node, child); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return call([&] { return cuGraphEventRecordNodeGetEvent(node, event); });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return call([&] { return cuGraphEventWaitNodeGetEvent(node, event); });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* parameters) {
  return call([&] {
    return cuGraphMemAllocNodeGetParams(node,
                                        alike_pointer<CUDA_MEM_ALLOC_NODE_PARAMS>(parameters));
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer_out) {
  return call(
      [&] { return cuGraphMemFreeNodeGetParams(node, static_cast<CUdeviceptr*>(pointer_out)); });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return call([&] { return change(node, required(parameters)); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return call([&] { return change(node, kernel_node(parameters)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return call([&] { return change(node, copy_node(copy)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return call([&] { return change(node, copy_node(to, from, bytes, kind)); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return call([&] { return change(node, fill_node(parameters)); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return call([&] { return change(node, host_node(parameters)); });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return call([&] { return change(node, record_node(event)); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return call([&] { return change(node, wait_node(event)); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return call([&] { return change(executable, node, required(parameters)); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return call([&] { return change(executable, node, kernel_node(parameters)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return call([&] { return change(executable, node, copy_node(copy)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return call([&] { return change(executable, node, copy_node(to, from, bytes, kind)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return call([&] { return change(executable, node, fill_node(parameters)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return call([&] { return change(executable, node, host_node(parameters)); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return call([&] { return change(executable, node, child_node(child)); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return call([&] { return change(executable, node, record_node(event)); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return call([&] { return change(executable, node, wait_node(event)); });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  return call([&] {
    return cuGraphKernelNodeGetAttribute(node, alike<CUlaunchAttributeID>(id),
                                         alike_pointer<CUlaunchAttributeValue>(value));
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  return call([&] {
    return cuGraphKernelNodeSetAttribute(node, alike<CUlaunchAttributeID>(id),
                                         alike_pointer<const CUlaunchAttributeValue>(value));
  });
}

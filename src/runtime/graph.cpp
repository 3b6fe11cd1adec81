// Stream capture, the structure of graphs, and executable graphs.

#include "runtime/context.h"

using namespace heddle::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return call(
      [&] { return cuStreamBeginCapture(resolve(stream), alike<CUstreamCaptureMode>(mode)); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* edge_data, size_t count,
                                          cudaStreamCaptureMode mode) {
  return call([&] {
    return cuStreamBeginCaptureToGraph(resolve(stream), graph, dependencies,
                                       alike_pointer<const CUgraphEdgeData>(edge_data), count,
                                       alike<CUstreamCaptureMode>(mode));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return call([&] { return cuStreamEndCapture(resolve(stream), graph); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return call([&] {
    return cuStreamIsCapturing(resolve(stream), alike_pointer<CUstreamCaptureStatus>(status));
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edge_data, size_t* count) {
  return call([&] {
    return cuStreamGetCaptureInfo(resolve(stream), alike_pointer<CUstreamCaptureStatus>(status),
                                  alike_pointer<cuuint64_t>(id), graph, dependencies,
                                  alike_pointer<const CUgraphEdgeData*>(edge_data), count);
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                const cudaGraphEdgeData* edge_data, size_t count,
                                                unsigned int flags) {
  return call([&] {
    return cuStreamUpdateCaptureDependencies(resolve(stream), dependencies,
                                             alike_pointer<const CUgraphEdgeData>(edge_data), count,
                                             flags);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return call(
      [&] { return cuThreadExchangeStreamCaptureMode(alike_pointer<CUstreamCaptureMode>(mode)); });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned int flags) {
  return call([&] { return cuGraphCreate(graph, flags); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return call([&] { return cuGraphClone(clone, original); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call([&] { return cuGraphDestroy(graph); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return call([&] { return cuGraphDestroyNode(node); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned int flags) {
  return call([&] { return cuGraphDebugDotPrint(graph, path, flags); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call([&] { return cuGraphGetNodes(graph, nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call([&] { return cuGraphGetRootNodes(graph, nodes, count); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edge_data, size_t* count) {
  return call([&] {
    return cuGraphGetEdges(graph, from, to, alike_pointer<CUgraphEdgeData>(edge_data), count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edge_data,
                                     size_t count) {
  return call([&] {
    return cuGraphAddDependencies(graph, from, to, alike_pointer<const CUgraphEdgeData>(edge_data),
                                  count);
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edge_data, size_t count) {
  return call([&] {
    return cuGraphRemoveDependencies(graph, from, to,
                                     alike_pointer<const CUgraphEdgeData>(edge_data), count);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return call([&] { return cuGraphNodeGetType(node, alike_pointer<CUgraphNodeType>(type)); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edge_data, size_t* count) {
  return call([&] {
    return cuGraphNodeGetDependencies(node, nodes, alike_pointer<CUgraphEdgeData>(edge_data),
                                      count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edge_data, size_t* count) {
  return call([&] {
    return cuGraphNodeGetDependentNodes(node, nodes, alike_pointer<CUgraphEdgeData>(edge_data),
                                        count);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return call([&] { return cuGraphNodeFindInClone(node, original, clone); });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned int default_value, unsigned int flags) {
  return call([&](Context& context) {
    return cuGraphConditionalHandleCreate(alike_pointer<CUgraphConditionalHandle>(handle), graph,
                                          context.handle(), default_value, flags);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return call([&] { return cuGraphInstantiate(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return call([&] { return cuGraphInstantiateWithFlags(executable, graph, flags); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return call([&] { return cuGraphUpload(executable, resolve(stream)); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return call([&] { return cuGraphLaunch(executable, resolve(stream)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return call([&] { return cuGraphExecDestroy(executable); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return call([&] { return cuGraphExecGetFlags(executable, alike_pointer<cuuint64_t>(flags)); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return call([&] {
    return cuGraphExecUpdate(executable, graph, alike_pointer<CUgraphExecUpdateResultInfo>(info));
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned int* enabled) {
  return call([&] { return cuGraphNodeGetEnabled(executable, node, enabled); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned int enabled) {
  return call([&] { return cuGraphNodeSetEnabled(executable, node, enabled); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return call([&] {
    return cuDeviceGetGraphMemAttribute(device, alike<CUgraphMem_attribute>(attribute), value);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return call([&] {
    return cuDeviceSetGraphMemAttribute(device, alike<CUgraphMem_attribute>(attribute), value);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return call([&] { return cuDeviceGraphMemTrim(device); });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* pointer, cudaHostFn_t destroy,
                                 unsigned int references, unsigned int flags) {
  return call([&] { return cuUserObjectCreate(object, pointer, destroy, references, flags); });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count) {
  return call([&] { return cuUserObjectRetain(object, count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count) {
  return call([&] { return cuUserObjectRelease(object, count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned int count, unsigned int flags) {
  return call([&] { return cuGraphRetainUserObject(graph, object, count, flags); });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                       unsigned int count) {
  return call([&] { return cuGraphReleaseUserObject(graph, object, count); });
}

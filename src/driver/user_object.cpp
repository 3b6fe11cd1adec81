// The program's own objects, whose lives graphs can prolong.

#include "driver/context.h"
#include "driver/graph.h"
#include "engine/queue.h"

namespace heddle::driver {

/// Its last owner may hold the driver's lock or be a worker, so the program's destructor is queued.
struct UserResource {
  CUhostFn destroy = nullptr;
  void* pointer = nullptr;
  engine::Queue queue{std::make_shared<engine::FaultDomain>()};

  ~UserResource() {
    queue.call([destroy = destroy, pointer = pointer] { destroy(pointer); });
  }
};

namespace {

struct UserObject : ObjectWith<CUuserObject> {
  std::weak_ptr<UserResource> resource;
  /// Set while the program itself has references.
  std::shared_ptr<UserResource> held;
  uint64_t references = 0;

  std::shared_ptr<UserResource> lock() const {
    ensure(!resource.expired());
    return resource.lock();
  }

  void retain(unsigned count) {
    ensure(count != 0);
    held = lock();
    references += count;
  }

  void release(unsigned count) {
    ensure(count != 0 && count <= references);
    references -= count;
    if (references == 0) held = nullptr;
    if (resource.expired()) withdraw(*this);
  }
};

UserObject& find_user_object(CUuserObject handle) {
  return find<UserObject>(handle, CUDA_ERROR_INVALID_VALUE);
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy,
                            unsigned int references, unsigned int flags) {
  return call([&] {
    ensure(object && destroy && references != 0 && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    auto resource = std::make_shared<UserResource>();
    resource->destroy = destroy;
    resource->pointer = pointer;
    auto created = create<UserObject>();
    created->resource = resource;
    created->retain(references);
    *object = created->handle();
  });
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned int count) {
  return call([&] { find_user_object(object).retain(count); });
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned int count) {
  return call([&] { find_user_object(object).release(count); });
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned int count,
                                 unsigned int flags) {
  return call([&] {
    UserObject& found = find_user_object(object);
    ensure(count != 0 && has_only(flags, CU_GRAPH_USER_OBJECT_MOVE) &&
           (!flags || count <= found.references));
    find_graph(graph).user_resources[found.lock()] += count;
    if (flags) found.release(count);
  });
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned int count) {
  return call([&] {
    auto& resources = find_graph(graph).user_resources;
    auto entry = resources.find(find_user_object(object).lock());
    ensure(entry != resources.end() && count != 0 && count <= entry->second);
    entry->second -= count;
    if (entry->second == 0) resources.erase(entry);
  });
}

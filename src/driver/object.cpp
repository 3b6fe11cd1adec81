#include "driver/object.h"

#include <unordered_map>

namespace heddle::driver {
namespace {

struct Published : std::unordered_map<uintptr_t, std::shared_ptr<Object>> {};

}  // namespace

uintptr_t Object::new_id() {
  // They look like pointers, and lie far from the small numbers that name the default streams.
  static uintptr_t last = 0x4ed'd1e0'0000;
  return last += alignof(std::max_align_t);
}

void publish(std::shared_ptr<Object> object) {
  uintptr_t id = object->id;
  lasting<Published>().emplace(id, std::move(object));
}

void withdraw(const Object& object) { lasting<Published>().erase(uintptr_t{object.id}); }

void withdraw_all(const Context& context) {
  std::erase_if(lasting<Published>(),
                [&](const auto& entry) { return entry.second->context == &context; });
}

Object* find_object(uintptr_t id) {
  auto found = lasting<Published>().find(id);
  return found == lasting<Published>().end() ? nullptr : found->second.get();
}

}  // namespace heddle::driver

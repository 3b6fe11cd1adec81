// What the program's handles refer to. A handle is a serial number that is never used again, so a
// stale one, or one of another type, is always recognized.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <typeinfo>

#include "driver/call.h"

namespace heddle::driver {

struct Context;

struct Object : std::enable_shared_from_this<Object> {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  uintptr_t id = new_id();
  /// If there is one, the handle goes stale when that context is destroyed.
  Context* context = nullptr;

  static uintptr_t new_id();
};

template <class HandleType>
struct ObjectWith : Object {
  using Handle = HandleType;
  Handle handle() const { return std::bit_cast<Handle>(id); }
};

/// Makes the object's handle valid, and keeps the object alive while it is.
void publish(std::shared_ptr<Object> object);
void withdraw(const Object& object);
void withdraw_all(const Context& context);
Object* find_object(uintptr_t id);

template <class T>
std::shared_ptr<T> create(Context* context = nullptr) {
  auto object = std::make_shared<T>();
  object->context = context;
  publish(object);
  return object;
}

template <class T>
T& find(typename T::Handle handle, CUresult otherwise = CUDA_ERROR_INVALID_HANDLE) {
  Object* object = find_object(std::bit_cast<uintptr_t>(handle));
  if (!object || typeid(*object) != typeid(T)) throw Failure{otherwise};
  return static_cast<T&>(*object);
}

template <class T>
std::shared_ptr<T> share(T& object) {
  return std::static_pointer_cast<T>(object.shared_from_this());
}

}  // namespace heddle::driver

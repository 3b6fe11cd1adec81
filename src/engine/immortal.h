#pragma once

namespace heddle::engine {

/// The process's one `T`, made on first use. It is never destroyed, because workers and the
/// program's static destructors may still need it while the process exits.
template <class T>
T& immortal() {
  static T& instance = *new T();
  return instance;
}

}  // namespace heddle::engine

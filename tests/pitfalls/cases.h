// A program of self-checking cases: `PROGRAM` runs them all, and `PROGRAM NAME` runs one.
#pragma once

#include <cstring>

#include "../programs/check.h"

using u32 = unsigned;
using u64 = unsigned long long;

struct Case {
  static inline Case* first = nullptr;
  static inline Case** end = &first;

  const char* name;
  void (*body)();
  Case* next = nullptr;

  Case(const char* name, void (*body)()) : name(name), body(body) {
    *end = this;
    end = &next;
  }
};

#define CASE(name)               \
  void name();                   \
  Case name##_case(#name, name); \
  void name()

/// Passes to a kernel as its pointer.
template <class T>
struct Array : DeviceArray<T> {
  using DeviceArray<T>::DeviceArray;
  template <class Element>
  Array(size_t count, Element element) : DeviceArray<T>(tabulate(count, element)) {}

  operator T*() const { return this->data(); }

 private:
  template <class Element>
  static std::vector<T> tabulate(size_t count, Element element) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = element(int(i));
    return values;
  }
};

// NOLINTNEXTLINE(misc-definitions-in-headers): each program is one source.
int main(int argc, char** argv) {
  int ran = 0;
  for (const Case* c = Case::first; c; c = c->next) {
    if (argc > 1 && strcmp(argv[1], c->name) != 0) continue;
    fprintf(stderr, "case %s\n", c->name);
    c->body();
    ++ran;
  }
  return ran > 0 ? 0 : 1;
}

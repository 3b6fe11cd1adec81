// The two ways in which a script fails.
#pragma once

#include <utility>

#include "common/error.h"
#include "md/model/formatted.h"

namespace md {

/// A command that is wrong as it is written, whatever the simulation has computed before it.
class Unsupported : public app::Error {
 public:
  using app::Error::Error;
};

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) {
  throw app::Error(formatted(message, std::forward<Values>(values)...));
}

template <class... Values>
[[noreturn]] void reject(fmt::format_string<Values...> message, Values&&... values) {
  throw Unsupported(formatted(message, std::forward<Values>(values)...));
}

}  // namespace md

#include "engine/device_printf.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "engine/device.h"
#include "engine/immortal.h"
#include "engine/range_allocator.h"

namespace heddle::engine {
namespace {

class Formatter {
 public:
  Formatter(std::string_view format, const std::byte* arguments)
      : rest_(format), arguments_(arguments) {}

  Formatted run() && {
    while (true) {
      result_.text += take(rest_.find('%'));
      if (rest_.empty()) return std::move(result_);
      convert();
    }
  }

 private:
  std::string_view take(size_t count) {
    std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_all(std::string_view characters) {
    return take(rest_.find_first_not_of(characters));
  }

  template <class T>
  T next_argument() {
    T value = {};
    offset_ = round_up(offset_, sizeof value);
    if (arguments_ != nullptr) std::memcpy(&value, arguments_ + offset_, sizeof value);
    offset_ += sizeof value;
    ++result_.argument_count;
    return value;
  }

  /// A width or a precision.
  std::string take_number() {
    if (!rest_.starts_with('*')) return std::string(take_all("0123456789"));
    take(1);
    return std::to_string(next_argument<int32_t>());
  }

  template <class T>
  void append(const std::string& specifier, T value) {
    int size = std::snprintf(nullptr, 0, specifier.c_str(), value);
    if (size <= 0) return;
    size_t end = result_.text.size();
    result_.text.resize(end + size);
    std::snprintf(&result_.text[end], size + 1, specifier.c_str(), value);
  }

  void append_string(const std::string& specifier) {
    const auto* string = reinterpret_cast<const char*>(next_argument<uint64_t>());
    if (string == nullptr) string = "(null)";
    // Reading it here makes a bad pointer fault outside the C library.
    size_t length = 0;
    while (length < precision_ && string[length] != '\0') ++length;
    append(specifier, std::string(string, length).c_str());
  }

  void convert() {
    std::string_view whole = rest_;
    std::string specifier(take(1));
    specifier += take_all("#0- +");
    specifier += take_number();
    precision_ = SIZE_MAX;
    if (rest_.starts_with('.')) {
      take(1);
      if (std::string digits = take_number(); !digits.starts_with('-')) {
        specifier += "." + digits;
        precision_ = std::strtoull(digits.c_str(), nullptr, 10);
      }
    }
    std::string_view length = take_all("hlzjt");
    std::string type(take(1));
    auto is_one_of = [&](std::string_view types) {
      return !type.empty() && types.find(type) != std::string_view::npos;
    };

    if (type == "%") {
      result_.text += '%';
    } else if (is_one_of("diouxX") && !length.empty() && length.front() != 'h') {
      append(specifier + "ll" + type, next_argument<long long>());
    } else if (is_one_of("diouxX")) {
      std::string halves(std::min<size_t>(length.size(), 2), 'h');
      append(specifier + halves + type, next_argument<int32_t>());
    } else if (is_one_of("eEfFgGaA")) {
      append(specifier + type, next_argument<double>());
    } else if (type == "c") {
      append(specifier + type, next_argument<int32_t>());
    } else if (type == "p") {
      append(specifier + type, reinterpret_cast<void*>(next_argument<uint64_t>()));
    } else if (type == "s") {
      append_string(specifier + type);
    } else {
      result_.text += whole.substr(0, whole.size() - rest_.size());
    }
  }

  std::string_view rest_;
  const std::byte* arguments_;
  size_t offset_ = 0;
  size_t precision_ = SIZE_MAX;
  Formatted result_;
};

struct Output {
  void write() {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    text.clear();
    is_empty = true;
  }

  std::mutex mutex;
  std::string text;
  std::atomic<bool> is_empty = true;
};

}  // namespace

Formatted format_printf(std::string_view format, const std::byte* arguments) {
  return Formatter(format, arguments).run();
}

void buffer_output(std::string_view text) {
  auto& output = immortal<Output>();
  std::scoped_lock lock(output.mutex);
  output.text += text;
  output.is_empty = false;
  if (output.text.size() > limit(Limit::PrintfBytes)) output.write();
}

void flush_printf() {
  auto& output = immortal<Output>();
  if (output.is_empty) return;
  std::scoped_lock lock(output.mutex);
  output.write();
}

}  // namespace heddle::engine

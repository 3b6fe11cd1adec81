#include <gtest/gtest.h>

#include <cstdint>

#include "engine/device_printf.h"

namespace heddle::engine {
namespace {

template <class Arguments>
Formatted print(std::string_view format, const Arguments& arguments) {
  return format_printf(format, reinterpret_cast<const std::byte*>(&arguments));
}

TEST(Printf, AlignsEachArgumentToItsSize) {
  struct {
    int a = -3;
    double b = 2.5;
    int c = 'x';
    const char* d = "text";
    long long e = -1;
    int f = 0x10203;
  } arguments;
  Formatted result = print("%+4d|%-6.2f|%c|%.3s|%llx|%hu %%", arguments);
  EXPECT_EQ(result.text, "  -3|2.50  |x|tex|ffffffffffffffff|515 %");
  EXPECT_EQ(result.argument_count, 6);
}

TEST(Printf, TakesWidthAndPrecisionFromArguments) {
  struct {
    int width = 6, precision = 1;
    double value = 1.25;
  } arguments;
  EXPECT_EQ(print("%*.*f", arguments).text, "   1.2");
}

TEST(Printf, CopiesWhatItDoesNotKnow) {
  const char* null = nullptr;
  EXPECT_EQ(print("%n %5y %s %", null).text, "%n %5y (null) %");
}

}  // namespace
}  // namespace heddle::engine

#include "ptx/parse.h"

#include <gmock/gmock.h>

#include <bit>
#include <cstring>

#include "support/error.h"

namespace heddle::ptx {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

/// `text` starts on line 2.
Module parse_module(std::string_view text) {
  return parse(fmt::format(".version 8.5 .target sm_90a .address_size 64\n{}", text));
}

std::string error_of(std::string_view text) {
  try {
    parse_module(text);
  } catch (const UserError& error) {
    return error.what();
  }
  return "no error";
}

std::string repeat(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

template <class T>
std::vector<T> values_of(const Variable* variable, const std::vector<std::byte>& data) {
  std::vector<T> values(variable->size / sizeof(T));
  std::memcpy(values.data(), &data[variable->offset], variable->size);
  return values;
}

TEST(Parse, TakesByteOrderMarksCarriageReturnsAndTrailingNuls) {
  using namespace std::string_view_literals;
  Module module = parse(
      "\xEF\xBB\xBF.version 7.8\r\n.target sm_75, debug\r\n/* a\r\nb */ .entry k() { ret; } // c\0\0"sv);
  EXPECT_EQ(module.version, 78);
  EXPECT_EQ(module.target, 75);
  EXPECT_EQ(module.functions.at(0).instructions.at(0).line, 4);
}

TEST(Parse, LaysOutParameters) {
  Module module = parse_module(R"(.visible .entry k(.param .u8 a,
      .param .u64 .ptr.global.align 256 b, .param .u16 c, .param .align 16 .b8 d[20])
      .maxntid 64, 2 .minnctapersm 1 { ret; })");
  const Kernel* kernel = module.find_kernel("k");
  ASSERT_NE(kernel, nullptr);
  EXPECT_THAT(kernel->parameters,
              ElementsAre(FieldsAre(0, 1), FieldsAre(8, 8), FieldsAre(16, 2), FieldsAre(32, 20)));
  EXPECT_EQ(kernel->parameter_size, 52);
  EXPECT_EQ(kernel->max_block_size, (Dim3{64, 2, 1}));
  EXPECT_EQ(module.find_kernel("absent"), nullptr);
}

TEST(Parse, GivesAKernelOnlyTheMemoryThatItReaches) {
  Module module = parse_module(R"(
    .shared .align 4 .b8 far[100];
    .shared .b8 unused[1000];
    .extern .shared .align 64 .b8 rest[];
    .func f() { .local .b32 stack[5]; st.shared.u8 [far], 0; st.local.u8 [stack], 0; }
    .global .u64 pointer = f;
    .entry alone() { .shared .u16 own; st.shared.u16 [own], 0; }
    .entry direct() { st.shared.u8 [rest], 0; call f; }
    .entry indirect() { .reg .b64 p; shape: .callprototype _ (); call p, shape; })");
  EXPECT_EQ(module.find_kernel("alone")->static_shared_size, 2);
  EXPECT_EQ(module.find_kernel("direct")->static_shared_size, 100);
  EXPECT_EQ(module.find_kernel("direct")->dynamic_shared_offset, 128);
  EXPECT_EQ(module.find_kernel("direct")->local_size, 20);
  EXPECT_EQ(module.find_kernel("indirect")->static_shared_size, 100);
}

TEST(Parse, WritesInitializers) {
  Module module = parse_module(R"(
    .const .s16 rows[][3] = {{1, -2}, {010, 0x10, 0b11}};
    .global .attribute(.managed) .f32 reals[4] = {1.5, -0f3F800000, 2e-1 * 10};
    .global .s64 sums[] = {1 + 2 * 3 << 1, -7 / 2, -1 < 0U, WARP_SZ > 4 ? 5 : 6, -8 >> 1};
    .func f();
    .global .u64 pointers[] = {generic(reals) + 4, f, pointers};
    .global .u8 packed[3] = {7, 0xFF(generic(rows) + 1), 0xFF00(generic(rows) + 1)};)");
  std::vector<std::byte> data(module.data_size);
  module.initialize_data(data.data());
  auto find = [&](std::string_view name) { return module.find_variable(name); };
  auto address = [&](std::string_view name) {
    return reinterpret_cast<uint64_t>(&data[find(name)->offset]);
  };
  EXPECT_THAT(values_of<int16_t>(find("rows"), data), ElementsAre(1, -2, 0, 8, 16, 3));
  EXPECT_THAT(values_of<float>(find("reals"), data), ElementsAre(1.5, -1, 2, 0));
  EXPECT_THAT(values_of<int64_t>(find("sums"), data), ElementsAre(14, -3, 0, 5, -4));
  EXPECT_THAT(values_of<uint64_t>(find("pointers"), data),
              ElementsAre(address("reals") + 4, function_address(0), address("pointers")));
  uint64_t second_byte = address("rows") + 1;
  EXPECT_THAT(values_of<uint8_t>(find("packed"), data),
              ElementsAre(7, second_byte & 0xFF, second_byte >> 8 & 0xFF));
  EXPECT_TRUE(find("reals")->is_managed);
  EXPECT_EQ(module.constant_size, 12);
}

TEST(Parse, ResolvesNamesInNestedScopes) {
  Module module = parse_module(R"(.entry k() {
    .reg .b32 %r<12>, x;
    { .reg .b32 x; mov.b32 x, %r11; bra end; { bra same; } same: }
    { bra same; ret; same: mov.b32 x, 0; }
    end: })");
  const Function& function = module.functions.at(0);
  auto operand = [&](size_t instruction, size_t index) {
    return function.instructions.at(instruction).operands[index].id;
  };
  EXPECT_EQ(operand(0, 0), 13);
  EXPECT_EQ(operand(0, 1), 11);
  EXPECT_EQ(operand(5, 0), 12);
  EXPECT_EQ(function.labels[operand(1, 0)].position, 6);
  EXPECT_EQ(function.labels[operand(2, 0)].position, 3);
  EXPECT_EQ(function.labels[operand(3, 0)].position, 5);
}

TEST(Parse, MapsLinesToSourceAndSkipsDebugSections) {
  Module module = parse_module(R"(.entry k() {
    .loc 1 10 5, function_name $L__info + 2, inlined_at 1 3 4
    ret;
    .loc 1 0 0
    ret; }
    .file 1 "/my dir" "caf\303\251.cu"
    .section .debug_info { .b32 .debug_abbrev .b8 1, 2 // }
    $L__info: .b64 $L__end-$L__begin })");
  EXPECT_THAT(module.source_location(4), testing::Optional(FieldsAre("/my dir/café.cu", 10, 5)));
  EXPECT_FALSE(module.source_location(2));
  EXPECT_FALSE(module.source_location(6));
}

TEST(Parse, NamesTheLineTheKernelAndTheInstruction) {
  EXPECT_EQ(error_of(".entry k() {\n\tfrobnicate.u32 \t1; // why\n}"),
            "PTX line 3, in k: unknown instruction 'frobnicate': frobnicate.u32 1;");
  EXPECT_THAT(error_of(".entry k() { .reg .b32 %r<2>;\nmov.b32 %r2, 0;\n}"),
              AllOf(HasSubstr("line 3"), HasSubstr("'%r2' is not declared")));
}

TEST(Parse, RefusesMalformedText) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {".entry k() { ret;", "before the end of the text"},
      {"/* ", "never ends"},
      {".file 1 \"a", "never ends"},
      {".entry k() {} .entry k() {}", "defined twice"},
      {".entry k() { a: a: }", "defined twice"},
      {".entry llvm.trap() {}", "cannot contain a dot"},
      {".global .u32 a; .global .u32 a;", "declared twice"},
      {".global .u32 a[2] = {1, 2, 3};", "too many initialisers"},
      {".global .u32 a = 1 / 0;", "division by zero"},
      {".global .u64 a = 99999999999999999999;", "too large"},
      {".global .align 3 .u32 a;", "power of two"},
      {".shared .u32 a = 1;", "cannot have an initialiser"},
      {".extern .global .u32 a; .global .u64 p = a;", "needs the address of 'a'"},
      {".entry k() { .reg .b32 a; @a ret; }", "must be a predicate"},
      {".address_size 32", "only 64-bit"},
  };
  for (auto [text, problem] : cases) EXPECT_THAT(error_of(text), HasSubstr(problem)) << text;
  EXPECT_THROW(parse(""), UserError);
  EXPECT_THROW(parse("\177ELF\2\1"), UserError);
}

TEST(Parse, KeepsToItsLimits) {
  EXPECT_THAT(error_of(".entry k() " + repeat("{", 100000)), HasSubstr("nested more than"));
  EXPECT_THAT(error_of(".entry k() { mov.b32 " + repeat("{", 100000)),
              HasSubstr("nested more than"));
  EXPECT_THAT(error_of(".global .u32 a = " + repeat("-(", 100000)), HasSubstr("nested more than"));
  EXPECT_THAT(error_of(".entry k() { .reg .b32 a<30000000>, b<30000000>; }"),
              HasSubstr("registers"));
  EXPECT_THAT(error_of(".global .u64 a[4294967296][4294967296];"), HasSubstr("at most"));
  EXPECT_THAT(error_of(".global .u8 a[2][1000000000] = {{1}, {1}};"),
              HasSubstr("initialisers may cover"));
  EXPECT_THAT(error_of(".const .u8 a[65537];"), HasSubstr("constant memory"));
  EXPECT_THAT(error_of(".entry k() { .shared .u8 a[49153]; st.shared.u8 [a], 0; }"),
              HasSubstr("static shared memory"));
  EXPECT_THAT(error_of(".entry k(.param .b8 a[32765]) {}"), HasSubstr("parameters"));
}

}  // namespace
}  // namespace heddle::ptx

#include "libs/nvrtc/program.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>

#include "libs/common/entry.h"
#include "support/error.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"

namespace heddle::libs::nvrtc {
namespace {

namespace fs = std::filesystem;
using toolchain::append;
using toolchain::Command;

constexpr std::string_view kNamePrefix = "__heddle_name_expression_";

/// NVRTC's options that nvcc lacks, without their dashes and values. These tune what Heddle has
/// not.
constexpr std::string_view kIgnored[] = {"brief-diagnostics",
                                         "builtin-initializer-list",
                                         "builtin-move-forward",
                                         "create-pch",
                                         "device-float128",
                                         "device-int128",
                                         "fdevice-time-trace",
                                         "frandom-seed",
                                         "instantiate-templates-in-pch",
                                         "minimal",
                                         "no-cache",
                                         "no-source-include",
                                         "pch",
                                         "pch-dir",
                                         "pch-messages",
                                         "pch-verbose",
                                         "use-pch",
                                         "version-ident"};

struct Request {
  Command flags;
  bool is_device_default = false;
};

Request read_options(const std::vector<std::string>& options) {
  Request request;
  for (std::string option : options) {
    option.erase(0, option.find_first_not_of(' '));
    option.erase(option.find_last_not_of(' ') + 1);
    std::string name = option.substr(0, option.find_first_of("= "));
    bool is_flag = name.starts_with('-');
    name.erase(0, name.find_first_not_of('-'));
    if (option.empty() || (is_flag && std::ranges::count(kIgnored, name) != 0)) continue;
    if (is_flag && (name == "default-device" || name == "device-as-default-execution-space")) {
      request.is_device_default = true;
    } else if (is_flag &&
               (name == "dc" || name == "device-c" || name == "dlto" || name == "dlink-time-opt")) {
      append(request.flags, {"-rdc=true"});
    } else if (is_flag && (name == "dw" || name == "device-w")) {
      append(request.flags, {"-rdc=false"});
    } else if (size_t blank = option.find(' ');
               is_flag && blank < option.find('=') && name.size() == 1) {
      append(request.flags,
             {option.substr(0, blank), option.substr(blank + 1)});  // As in "-I path".
    } else {
      append(request.flags, {option});
    }
  }
  return request;
}

/// NVRTC has no system headers, so programs define these types, and not as the C library does.
std::string make_room_for_typedefs(const Program& program) {
  auto mentions = [&](const std::string& text) {
    auto has_it = [&](const auto& header) { return header.second.find(text) != std::string::npos; };
    return program.source.find(text) != std::string::npos ||
           std::ranges::any_of(program.headers, has_it);
  };
  std::string lines;
  for (std::string name : {"int64_t", "uint64_t", "intptr_t", "uintptr_t"}) {
    std::string type = name[0] == 'u' ? "unsigned long long" : "long long";
    if (mentions("long long " + name + ";") || mentions("long long int " + name + ";") ||
        mentions(fmt::format("{} = {}", name, type)))
      lines += fmt::format("#define {0} __heddle_{0}\ntypedef {1} {0};\n", name, type);
  }
  return lines;
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter == '\n' ? ' ' : letter;
  }
  return result + '"';
}

/// Each name expression initializes a variable, which instantiates it and shows its symbol.
std::string whole_source(const Program& program, bool is_device_default) {
  std::string text =
      "#define __CUDACC_RTC__ 1\n#undef __NVCC__\n" + make_room_for_typedefs(program);
  if (is_device_default) text += "#pragma clang force_cuda_host_device begin\n";
  std::string_view source = program.source;
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  text += fmt::format("#line 1 {}\n{}\n\n", nvrtc::quoted(program.name), source);
  for (size_t index = 0; const auto& [expression, symbol] : program.lowered_names) {
    text += fmt::format(
        "#line 1 \"name expression\"\n__device__ const void* {}{} = (const void*)({});\n",
        kNamePrefix, index++, expression);
  }
  return text;
}

/// Reads the symbols from those variables, and takes the variables out.
void extract_lowered_names(Program& program, std::string& ptx) {
  for (size_t index = 0; auto& [expression, symbol] : program.lowered_names) {
    std::string marker = fmt::format("{}{} = ", kNamePrefix, index++);
    size_t found = ptx.find(marker);
    if (found == std::string::npos)
      throw UserError("'{}' is not the address of a kernel or variable", expression);
    size_t value = found + marker.size();
    size_t end = ptx.find(';', value);
    symbol = ptx.substr(value, end - value);
    if (symbol.starts_with("generic(")) symbol = symbol.substr(8, symbol.find(')') - 8);
    size_t line = ptx.rfind('\n', found) + 1;
    ptx.erase(line, end + 1 - line);
  }
}

/// Under `folder`, and as deep below it as the names climb with "..".
fs::path write_headers(const Program& program, fs::path folder) {
  size_t depth = 0;
  for (const auto& [name, text] : program.headers) {
    if (fs::path(name).is_absolute())
      throw UserError("Heddle does not support the absolute header name '{}'", name);
    depth = std::max<size_t>(depth, std::ranges::count(fs::path(name), ".."));
  }
  while (depth-- > 0) folder /= "below";
  fs::create_directories(folder);
  for (const auto& [name, text] : program.headers) {
    fs::create_directories((folder / name).parent_path());
    toolchain::write_file(folder / name, text);
  }
  return folder;
}

fs::path find_compiler() {
  Dl_info self = {};
  dladdr(&kLibrary, &self);
  return toolchain::installation_around(fs::canonical(self.dli_fname)).compiler();
}

void erase_all(std::string& text, const std::string& part) {
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos;) text.erase(at, part.size());
}

}  // namespace

void compile(Program& program, const std::vector<std::string>& options) try {
  Request request = read_options(options);
  toolchain::ScratchDirectory scratch;
  fs::path folder = write_headers(program, scratch.path() / "headers");
  fs::path source = scratch.path() / "program.cu";
  fs::path output = scratch.path() / "program.ptx";
  toolchain::write_file(source, whole_source(program, request.is_device_default));

  fs::path beside = fs::path(program.name).parent_path();
  Command command = {find_compiler(),
                     "-ptx",
                     "-Wno-deprecated-gpu-targets",
                     "-Xcompiler",
                     "-Wno-macro-redefined",
                     "-I",
                     folder};
  append(command, request.flags);
  // Quoted includes are also found beside the file that the program is named after.
  append(command, {"-Xcompiler", "-iquote", "-Xcompiler",
                   nvrtc::quoted(beside.empty() ? "." : beside.native()), source, "-o", output});
  auto [status, messages] = toolchain::run_and_capture(command);
  program.log = std::move(messages);
  // The compiler speaks under its own name only of its command line.
  ensure(status == 0, program.log.starts_with("heddle: error") ? NVRTC_ERROR_INVALID_OPTION
                                                               : NVRTC_ERROR_COMPILATION);

  std::string ptx = toolchain::read_file(output).value_or("");
  extract_lowered_names(program, ptx);
  // The same source must give the same text, or the kernel cache would never find it.
  for (std::string* text : {&ptx, &program.log}) {
    erase_all(*text, folder.string() + '/');
    erase_all(*text, scratch.path().string() + '/');
  }
  program.ptx = std::move(ptx);
} catch (const UserError& error) {
  program.log += fmt::format("error: {}\n", error.what());
  throw Failure{NVRTC_ERROR_COMPILATION};
}

}  // namespace heddle::libs::nvrtc

// What a script reports: on the screen, and the same in a log file.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"
#include "md/io/files.h"
#include "md/model/formatted.h"

namespace md {

class Log {
 public:
  /// `screen` is a file, "none", or empty for the standard output. `file` may be "none".
  Log(const Files& files, const std::string& screen, const std::string& file) : files_(files) {
    uses_standard_output_ = screen.empty() && files.are_written();
    if (!screen.empty() && screen != "none") screen_ = files.open(screen, false);
    switch_to(file, false);
  }

  void switch_to(const std::string& file, bool append) {
    file_ = file == "none" ? TextStream() : files_.open(file, append);
  }

  void write(std::string_view text, bool on_screen = true, bool in_file = true) {
    if (in_file) file_.write(text);
    if (on_screen) screen_.write(text);
    if (on_screen && uses_standard_output_) app::print(text);
  }

  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    write(formatted(format, std::forward<Values>(values)...) + "\n");
  }

 private:
  const Files& files_;
  bool uses_standard_output_;
  TextStream screen_, file_;
};

}  // namespace md

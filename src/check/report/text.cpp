#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "check/report/formats.h"
#include "observe/source_text.h"

namespace heddle::check {
namespace {

using container::Frame;
using observe::position_of;
using observe::printable;

constexpr size_t kMostCallers = 3;

std::string format_location(const Location& location, std::string_view headline,
                            observe::SourceText& source) {
  if (location.chain.empty()) return fmt::format("(no line information): {}\n", headline);
  const Frame& frame = container::user_frame(location.chain);
  std::string text =
      fmt::format("{}: {}\n{}", position_of(frame), headline, source.quote(frame.file, frame.line));
  size_t shown = 0;
  for (const Frame& caller :
       std::span(location.chain).subspan(&frame - location.chain.data() + 1)) {
    if (!caller.in_library && shown++ < kMostCallers)
      text += fmt::format("        called from {}\n", position_of(caller));
  }
  return text;
}

std::string format_finding(const Finding& finding, observe::SourceText& source) {
  std::string headline =
      fmt::format("error: {} [{}]", printable(finding.message), name_of(finding.kind));
  std::string text = format_location(finding.locations.front(), headline, source);
  if (!finding.detail.empty()) text += fmt::format("  {}\n", printable(finding.detail));
  if (!finding.kernel.empty()) text += fmt::format("  in kernel {}\n", printable(finding.kernel));
  if (finding.count > 1) text += fmt::format("  seen {} times\n", finding.count);
  for (const Location& location : std::span(finding.locations).subspan(1)) {
    if (!location.chain.empty() || !location.note.ends_with(" here"))
      text += format_location(location, "note: " + printable(location.note), source);
  }
  if (!finding.help.empty()) text += fmt::format("help: {}\n", printable(finding.help));
  return text;
}

}  // namespace

std::string to_text(const Finding& finding) {
  observe::SourceText source;
  return format_finding(finding, source);
}

std::string to_text(const Report& report) {
  observe::SourceText source;
  std::string text;
  for (const Finding& finding : report.findings) text += format_finding(finding, source) + '\n';
  for (const std::string& warning : report.warnings)
    text += fmt::format("heddle: warning: {}\n", printable(warning));

  size_t count = report.findings.size();
  text += fmt::format("heddle check: {} finding{} in {} kernel launch{}",
                      count == 0 ? "no" : std::to_string(count), count == 1 ? "" : "s",
                      report.launches, report.launches == 1 ? "" : "es");
  std::string_view separator = ": ";
  for (const KindInfo& info : kKinds) {
    if (auto of_kind = std::ranges::count(report.findings, info.kind, &Finding::kind))
      text += fmt::format("{}{} {}", std::exchange(separator, ", "), of_kind, info.name);
  }
  if (report.suppressed != 0) text += fmt::format("; {} suppressed", report.suppressed);
  return text + '\n';
}

}  // namespace heddle::check

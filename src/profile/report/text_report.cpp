#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "observe/source_text.h"
#include "profile/report/advice.h"
#include "profile/report/reports.h"
#include "profile/report/units.h"

namespace heddle::profile {
namespace {

using observe::printable;

constexpr size_t kKernelsShown = 8;
constexpr size_t kShapesShown = 3;
constexpr size_t kLinesShown = 12;
constexpr size_t kAdviceShown = 8;
constexpr size_t kLongestName = 160;

std::string place_of(const SourceLine& source) {
  if (source.line == 0) return "(no line)";
  return fmt::format("{}:{}", printable(observe::display_path(source.file)), source.line);
}

class TextReport {
 public:
  TextReport(const Recording& recording, const Gpu& gpu, bool every_line)
      : recording_(recording), gpu_(gpu), every_line_(every_line) {}

  std::string write() && {
    print("\nheddle profile: counts are from this run; times are rough estimates for the {}\n",
          gpu_.name);
    std::vector<const KernelProfile*> kernels;
    kernels.reserve(recording_.kernels.size());
    for (const KernelProfile& kernel : recording_.kernels) kernels.push_back(&kernel);
    std::ranges::sort(kernels, std::greater(), [&](const KernelProfile* kernel) {
      return estimate_time(gpu_, *kernel).seconds;
    });
    if (kernels.empty()) print("\nNo kernel ran.\n");
    write_some(kernels, kKernelsShown, "\n", "kernels",
               [&](auto* kernel) { write_kernel(*kernel); });
    write_host();
    write_advice();
    return std::move(text_);
  }

 private:
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...);
  }

  template <class Items, class Write>
  void write_some(const Items& items, size_t limit, std::string_view margin, std::string_view noun,
                  Write write_item) {
    size_t written = 0;
    for (const auto& item : items) {
      if (written == limit && !every_line_)
        return print("{}... {} of {} {}; --all shows the rest\n", margin, limit, items.size(),
                     noun);
      write_item(item);
      ++written;
    }
  }

  std::string name_of(const KernelProfile& kernel) const {
    if (every_line_ || kernel.name.size() <= kLongestName) return printable(kernel.name);
    return printable(kernel.name.substr(0, kLongestName)) + "...";
  }

  void write_kernel(const KernelProfile& kernel) {
    Launches total = kernel.total();
    const Counts& counts = total.counts;
    TimeEstimate time = estimate_time(gpu_, kernel);
    print("\n{}\n  about {}, limited by {}\n", name_of(kernel), format_seconds(time.seconds),
          time.limit);
    write_some(kernel.launches, kShapesShown, "  ", "shapes", [&](const auto& entry) {
      const auto& [shape, launches] = entry;
      Occupancy held = occupancy(gpu_, shape);
      print("  {} of {} {} of {} {}, {} shared: occupancy up to {:.0f}%{}\n",
            counted(launches.count, "launch", "launches"), format_size(shape.grid),
            volume(shape.grid) == 1 ? "block" : "blocks", format_size(shape.block),
            volume(shape.block) == 1 ? "thread" : "threads", format_bytes(shape.shared_bytes),
            100 * held.fraction, held.fraction < 1 ? fmt::format(" ({})", held.limit) : "");
    });
    print(
        "  {} floating-point operations; {} of distinct global memory; {:.2f} operations a byte\n",
        format_count(counts.operations()), format_bytes(total.distinct_bytes),
        ratio(counts.operations(), total.distinct_bytes));
    print("  {} warp instructions, {:.1f} of 32 lanes active; {} of {} branches diverge\n",
          format_count(counts[kWarpInstructions]),
          ratio(counts[kThreadInstructions], counts[kWarpInstructions]),
          format_count(counts[kDivergentBranches]), format_count(counts[kBranches]));
    write_accesses(kernel, counts);
  }

  void write_accesses(const KernelProfile& kernel, const Counts& total) {
    struct Row {
      std::string label;
      const AccessKind* kind;
      AccessCounts counts;
    };
    std::vector<Row> rows;
    size_t width = 0;
    for (const auto& [source, line] : kernel.lines) {
      for (const AccessKind& kind : kAccessKinds) {
        if (line.counts[kind.access].requests == 0) continue;
        SourceLine brief = {std::filesystem::path(source.file).filename(), source.line};
        rows.push_back({place_of(brief), &kind, line.counts[kind.access]});
        width = std::max(width, rows.back().label.size());
      }
    }
    if (rows.empty()) return;
    if (rows.size() > kLinesShown && !every_line_)
      std::ranges::sort(rows, std::greater(), [](const Row& row) { return row.counts.cost; });

    auto write_row = [&](const Row& row) {
      print("  {:{}}  {:13} {:>13} {:>13} {:10} {:6.1f} {:6.1f}\n", row.label, width,
            row.kind->name, format_count(row.counts.requests), format_count(row.counts.cost),
            row.kind->unit, ratio(row.counts.cost, row.counts.requests),
            ratio(row.counts.ideal, row.counts.requests));
    };
    print("  {:{}}  {:13} {:>13} {:>13} {:10} {:>6} {:>6}\n", "", width, "", "requests", "cost", "",
          "each", "ideal");
    write_some(rows, kLinesShown, "  ", "rows", write_row);
    for (const AccessKind& kind : kAccessKinds) {
      if (std::ranges::count(rows, &kind, &Row::kind) > 1)
        write_row({"all", &kind, total[kind.access]});
    }
  }

  void write_host() {
    struct Sum {
      uint64_t count = 0;
      uint64_t needless = 0;
      uint64_t bytes = 0;
      double seconds = 0;
    };
    std::map<std::string_view, Sum> copies;
    Sum waits;
    uint64_t omitted = 0;
    for (const Timeline& timeline : recording_.timelines) {
      omitted += timeline.omitted_steps;
      for (const Step& step : timeline.steps) {
        bool is_wait = step.kind == Step::Kind::HostWait && !step.is_implicit;
        if (!is_wait && step.kind != Step::Kind::Copy) continue;
        Sum& sum = is_wait ? waits : copies[step.direction()];
        sum = {sum.count + 1, sum.needless + (step.needless == Needless::No ? 0 : 1),
               sum.bytes + step.bytes, sum.seconds + transfer_seconds(gpu_, step)};
      }
    }
    if (copies.empty() && waits.count == 0) return;
    print("\nHost\n");
    for (const auto& [direction, sum] : copies) {
      print("  {}: {}, {}, about {}; {} needless\n", direction,
            counted(sum.count, "copy", "copies"), format_bytes(sum.bytes),
            format_seconds(sum.seconds), format_count(sum.needless));
    }
    if (waits.count != 0) {
      print("  {}; {} needless\n", counted(waits.count, "synchronization", "synchronizations"),
            format_count(waits.needless));
    }
    if (omitted != 0) print("  {} later calls are not in these sums\n", format_count(omitted));
  }

  void write_advice() {
    std::vector<Advice> advice = advise(recording_, gpu_);
    print("\n{}\n", advice.empty() ? "Nothing to mend." : "What to mend, by the time it wastes");
    size_t rank = 0;
    write_some(advice, kAdviceShown, "\n", "items", [&](const Advice& item) {
      print("\n{}. {}: {} (about {})\n", ++rank, place_of(item.source), item.title,
            format_seconds(item.seconds));
      text_ += sources_.quote(item.source.file, item.source.line);
      if (item.kernel != Step::kNoKernel)
        print("   in {}\n", name_of(recording_.kernels[item.kernel]));
      print("   {}\n   help: {}\n", item.detail, item.help);
    });
  }

  const Recording& recording_;
  const Gpu& gpu_;
  bool every_line_;
  observe::SourceText sources_;
  std::string text_;
};

}  // namespace

std::string text_report(const Recording& recording, const Gpu& gpu, bool every_line) {
  return TextReport(recording, gpu, every_line).write();
}

}  // namespace heddle::profile

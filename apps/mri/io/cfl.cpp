#include "mri/io/cfl.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <climits>
#include <cmath>
#include <cstring>
#include <fstream>

#include "common/error.h"
#include "common/files.h"
#include "common/text.h"

namespace mri {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "the files are little-endian");

namespace {

std::map<std::string, std::string> parse_sections(std::string_view text) {
  auto tidy = [](std::string_view line) {
    return fmt::format("{}", fmt::join(app::split_words(line), " "));
  };
  std::map<std::string, std::string> sections;
  std::string title;
  for (std::string_view raw : app::split_lines(text)) {
    std::string line = tidy(raw);
    if (line.starts_with('#')) {
      title = tidy(line.substr(1));
    } else if (!line.empty()) {
      sections.emplace(title, line);
    }
  }
  return sections;
}

Shape parse_shape(const std::string& line, const fs::path& header) {
  auto failure = [&](const std::string& cause) {
    return app::Error(fmt::format("{}: {}", header.string(), cause));
  };
  if (line.empty()) throw failure("no sizes follow a line '# Dimensions'");
  Shape shape;
  size_t dimension = 0;
  double values = 1;
  for (std::string_view word : app::split_words(line)) {
    int64_t size = app::parse_integer(word).value_or(0);
    if (size < 1 || size > INT_MAX) {
      throw failure(fmt::format("dimension {} is '{}', which is not a size", dimension, word));
    }
    if (dimension < Shape::kDimensions) {
      shape.sizes[dimension] = int(size);
    } else if (size > 1) {
      throw failure(fmt::format("there are more than {} dimensions", Shape::kDimensions));
    }
    ++dimension;
    values *= double(size);
  }
  if (values > 0x1p56) throw failure(fmt::format("{} is too large for a file", shape.text()));
  return shape;
}

}  // namespace

Shape::Shape(Extent extent, int coils) {
  sizes.fill(1);
  std::ranges::copy(std::array{extent.x, extent.y, extent.z, coils}, sizes.begin());
}

size_t Shape::frames() const {
  size_t count = 1;
  for (int size : std::span(sizes).subspan(kFirstOfSeries)) count *= size;
  return count;
}

Shape Shape::with_frame(Extent extent, int coils) const {
  Shape result(extent, coils);
  std::ranges::copy(std::span(sizes).subspan(kFirstOfSeries), &result.sizes[kFirstOfSeries]);
  return result;
}

size_t Shape::frame_for(size_t frame, const Shape& series) const {
  size_t own = 0, stride = 1;
  for (int d = kFirstOfSeries; d < kDimensions; ++d) {
    own += frame % series.sizes[d] % sizes[d] * stride;
    frame /= series.sizes[d];
    stride *= sizes[d];
  }
  return own;
}

std::string Shape::text() const {
  size_t shown = kDimensions;
  while (shown > 2 && sizes[shown - 1] == 1) --shown;
  return fmt::format("{}", fmt::join(std::span(sizes).first(shown), " x "));
}

fs::path cfl_file(const fs::path& name, std::string_view suffix) {
  fs::path path = name;
  if (path.extension() == ".cfl" || path.extension() == ".hdr") path.replace_extension();
  return path += suffix;
}

CflReader::CflReader(const fs::path& name) : data_(cfl_file(name)) {
  fs::path header = cfl_file(name, ".hdr");
  sections_ = parse_sections(app::read_file(header));
  shape_ = parse_shape(section("Dimensions"), header);
  std::error_code error;
  size_t bytes = fs::file_size(data_, error);
  if (error) throw app::Error(fmt::format("cannot read {}: {}", data_.string(), error.message()));
  size_t expected = shape_.frames() * shape_.frame_size() * sizeof(Complex);
  if (bytes != expected) {
    fail(fmt::format("the file is {}: it has {} bytes, and its header's {} values take {}",
                     bytes < expected ? "truncated" : "too long", bytes, shape_.text(), expected));
  }
}

std::string CflReader::section(const std::string& title) const {
  auto found = sections_.find(title);
  return found == sections_.end() ? "" : found->second;
}

std::vector<Complex> CflReader::read(size_t frame) const {
  std::vector<Complex> values(shape_.frame_size());
  auto bytes = std::streamsize(values.size() * sizeof(Complex));
  std::ifstream file(data_, std::ios::binary);
  file.seekg(std::streamoff(frame) * bytes);
  if (!file.read(reinterpret_cast<char*>(values.data()), bytes)) {
    throw app::Error(fmt::format("cannot read {}: {}", name(),
                                 file.eof() ? "it has become shorter" : std::strerror(errno)));
  }
  auto bad = std::ranges::find_if_not(values, is_finite);
  if (bad == values.end()) return values;
  std::vector<size_t> position;
  size_t index = frame * values.size() + (bad - values.begin());
  for (size_t d = 0; d <= Shape::kCoilDimension || index > 0; index /= shape_.sizes[d++]) {
    position.push_back(index % shape_.sizes[d]);
  }
  fail(fmt::format("the value at ({}) is {}", fmt::join(position, ", "),
                   std::isnan(bad->re) || std::isnan(bad->im) ? "NaN" : "infinite"));
}

void CflReader::require_series(const Shape& series, const std::string& series_name) const {
  for (int d = Shape::kFirstOfSeries; d < Shape::kDimensions; ++d) {
    if (shape_.sizes[d] == 1 || shape_.sizes[d] == series.sizes[d]) continue;
    fail(fmt::format("dimension {} is {}, but that of {} is {}", d, shape_.sizes[d], series_name,
                     series.sizes[d]));
  }
}

void CflReader::fail(const std::string& cause) const {
  throw app::Error(fmt::format("{}: {}", name(), cause));
}

void write_cfl(const fs::path& name, const Shape& shape, std::span<const Complex> values,
               const std::map<std::string, std::string>& sections) {
  app::OutputFile data(cfl_file(name)), header(cfl_file(name, ".hdr"));
  data.write_array(values);
  header.write(fmt::format("# Dimensions\n{}\n", fmt::join(shape.sizes, " ")));
  for (const auto& [title, line] : sections) header.write(fmt::format("# {}\n{}\n", title, line));
  data.commit();
  header.commit();
}

}  // namespace mri

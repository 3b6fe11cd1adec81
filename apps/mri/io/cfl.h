// BART's arrays: NAME.hdr lists the sizes, and NAME.cfl holds complex floats, first index fastest.
// Dimensions 0 to 2 are space and 3 is the coils. The later ones count the frames of a series.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "mri/complex.h"
#include "mri/geometry.h"

namespace mri {

struct Shape {
  static constexpr int kDimensions = 16, kCoilDimension = 3, kFirstOfSeries = 4;

  explicit Shape(Extent extent = {}, int coils = 1);

  Extent extent() const { return {sizes[0], sizes[1], sizes[2]}; }
  int coils() const { return sizes[kCoilDimension]; }
  size_t frame_size() const { return extent().count() * coils(); }
  size_t frames() const;

  /// The same series, of other frames.
  Shape with_frame(Extent extent, int coils = 1) const;
  /// The frame of this array that goes with one of `series`: a dimension of 1 serves them all.
  size_t frame_for(size_t frame, const Shape& series) const;

  /// Such as "192 x 192 x 1 x 8".
  std::string text() const;
  bool operator==(const Shape&) const = default;

  std::array<int, kDimensions> sizes{};
};

/// `name` may end in .cfl or .hdr, or in neither.
std::filesystem::path cfl_file(const std::filesystem::path& name, std::string_view suffix = ".cfl");

/// Opening checks the header, and the length of the data. Reading checks that they are finite.
class CflReader {
 public:
  explicit CflReader(const std::filesystem::path& name);

  const Shape& shape() const { return shape_; }
  std::string name() const { return data_.string(); }
  /// The first line of a section of the header, or nothing.
  std::string section(const std::string& title) const;

  std::vector<Complex> read(size_t frame) const;

  /// Throws unless each dimension of this array's series is 1 or that of `series`.
  void require_series(const Shape& series, const std::string& series_name) const;

  /// Throws the file's name, and `cause`.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::filesystem::path data_;
  std::map<std::string, std::string> sections_;
  Shape shape_;
};

/// Replaces the two files once both are complete.
void write_cfl(const std::filesystem::path& name, const Shape& shape,
               std::span<const Complex> values,
               const std::map<std::string, std::string>& sections = {});

}  // namespace mri

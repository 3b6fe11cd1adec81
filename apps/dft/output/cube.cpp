#include <fmt/core.h>

#include <charconv>

#include "dft/output/volume.h"

namespace dft {
namespace {

constexpr int kValuesPerLine = 6, kValueWidth = 13;

void append_value(std::string& text, float value) {
  char digits[kValueWidth];
  char* end =
      std::to_chars(digits, digits + kValueWidth, value, std::chars_format::scientific, 5).ptr;
  text.append(digits + kValueWidth - end, ' ').append(digits, end);
}

std::string header_line(int count, const Vector& vector) {
  return fmt::format("{:5} {:11.6f} {:11.6f} {:11.6f}\n", count, vector[0], vector[1], vector[2]);
}

}  // namespace

std::string format_cube(std::string_view title, const Molecule& molecule, const Grid& grid,
                        std::span<const float> values) {
  std::string text = fmt::format("{}\nOUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z\n", title);
  text += header_line(molecule.size(), grid.origin);
  for (int axis = 0; axis < 3; ++axis) {
    Vector step{};
    step[axis] = grid.spacing;
    text += header_line(grid.points[axis], step);
  }
  for (const Atom& atom : molecule.atoms) {
    text += fmt::format("{:5} {:11.6f} {:11.6f} {:11.6f} {:11.6f}\n", atom.element,
                        double(molecule.species.at(atom.element).ion_charge()), atom.position[0],
                        atom.position[1], atom.position[2]);
  }
  auto [columns, rows, planes] = grid.points;
  for (int x = 0; x < columns; ++x) {
    for (int y = 0; y < rows; ++y) {
      for (int z = 0; z < planes; ++z) {
        append_value(text, values[(z * rows + y) * columns + x]);
        if ((z + 1) % kValuesPerLine == 0 || z + 1 == planes) text += '\n';
      }
    }
  }
  return text;
}

}  // namespace dft

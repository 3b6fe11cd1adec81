// Densities and orbitals, as files for viewers and as pictures.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/picture.h"
#include "dft/solver/molecule.h"

namespace dft {

/// Gaussian's cube format, in atomic units. The title must be one line.
std::string format_cube(std::string_view title, const Molecule& molecule, const Grid& grid,
                        std::span<const float> values);

/// The density on a logarithmic scale, with contours, in the plane that fits the atoms best.
app::Picture draw_density(const Molecule& molecule, const Grid& grid,
                          std::span<const float> density);

}  // namespace dft

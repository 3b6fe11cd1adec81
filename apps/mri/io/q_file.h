// Q on disk: an array of 2Nx x 2Ny x Nz, for the lags from (-Nx, -Ny, 0). Its header has a
// fingerprint of the trajectory, so that it cannot be used with another.
#pragma once

#include "mri/encoding.h"
#include "mri/io/cfl.h"

namespace mri {

/// The bytes of host memory that saving or loading takes.
size_t q_file_bytes(Extent size);

/// `points` are the encoding's trajectory, in host memory.
void compute_and_save_q(Encoding& encoding, std::span<const Frequency> points,
                        const std::filesystem::path& name);
void load_q(Encoding& encoding, std::span<const Frequency> points, const CflReader& file);

}  // namespace mri

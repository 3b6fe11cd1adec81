// The small dense algebra that the host does between kernels.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace dft {

class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns) : rows_(rows), columns_(columns), values_(size_t(rows) * columns) {}
  static Matrix diagonal(std::span<const double> values);
  static Matrix identity(int size) { return diagonal(std::vector<double>(size, 1)); }
  static Matrix column(std::span<const double> values);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double& operator()(int row, int column) { return values_[size_t(row) * columns_ + column]; }
  double operator()(int row, int column) const { return values_[size_t(row) * columns_ + column]; }
  /// Row by row.
  std::span<const double> values() const { return values_; }

  Matrix transposed() const;
  /// Cut off, or filled up with zeros, at the bottom and the right.
  Matrix resized(int rows, int columns) const;

 private:
  int rows_ = 0, columns_ = 0;
  std::vector<double> values_;
};

Matrix operator*(const Matrix& left, const Matrix& right);
Matrix operator*(double factor, Matrix matrix);

/// Eigenvalues in ascending order, each with a column.
struct Spectrum {
  std::vector<double> values;
  Matrix vectors;
};

Spectrum diagonalize(Matrix symmetric);

/// Gram-Schmidt orthonormalization of vectors known by their overlaps. Each column of the result
/// combines them into one new vector. A vector that depends on earlier ones gives no column.
Matrix gram_schmidt(const Matrix& overlaps);

/// The solutions of H c = e S c, within the span that `gram_schmidt` keeps.
Spectrum rayleigh_ritz(const Matrix& hamiltonian, const Matrix& overlaps);

/// The least-squares solution of a positive semidefinite system. It ignores the directions whose
/// eigenvalue is under `cutoff` times the largest.
std::vector<double> solve_symmetric(const Matrix& matrix, std::span<const double> right_side,
                                    double cutoff = 1e-15);

}  // namespace dft

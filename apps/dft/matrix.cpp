#include "dft/matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dft {
namespace {

// Overlaps are sums of floats, so a smaller share of a squared norm is mostly their rounding.
constexpr double kLeastIndependentShare = 1e-5;
constexpr int kMostJacobiSweeps = 50;

void rotate_rows(Matrix& matrix, int p, int q, double cosine, double sine) {
  double* first = &matrix(p, 0);
  double* second = &matrix(q, 0);
  for (int k = 0; k < matrix.columns(); ++k) {
    double a = first[k], b = second[k];
    first[k] = cosine * a - sine * b;
    second[k] = sine * a + cosine * b;
  }
}

/// The Jacobi rotation that zeroes element (p, q). `vectors` has a vector in each row.
void annihilate(Matrix& matrix, Matrix& vectors, int p, int q) {
  double coupling = matrix(p, q);
  double ratio = (matrix(q, q) - matrix(p, p)) / (2 * coupling);
  double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
  double cosine = 1 / std::sqrt(tangent * tangent + 1);
  double first = matrix(p, p) - tangent * coupling, second = matrix(q, q) + tangent * coupling;
  rotate_rows(matrix, p, q, cosine, tangent * cosine);
  rotate_rows(vectors, p, q, cosine, tangent * cosine);
  for (int k = 0; k < matrix.rows(); ++k) {
    matrix(k, p) = matrix(p, k);
    matrix(k, q) = matrix(q, k);
  }
  matrix(p, p) = first;
  matrix(q, q) = second;
  matrix(p, q) = matrix(q, p) = 0;
}

}  // namespace

Matrix Matrix::diagonal(std::span<const double> values) {
  Matrix matrix(values.size(), values.size());
  for (int i = 0; i < matrix.rows(); ++i) matrix(i, i) = values[i];
  return matrix;
}

Matrix Matrix::column(std::span<const double> values) {
  Matrix matrix(values.size(), 1);
  std::ranges::copy(values, matrix.values_.begin());
  return matrix;
}

Matrix Matrix::transposed() const {
  Matrix result(columns_, rows_);
  for (int i = 0; i < rows_; ++i) {
    for (int j = 0; j < columns_; ++j) result(j, i) = (*this)(i, j);
  }
  return result;
}

Matrix Matrix::resized(int rows, int columns) const {
  Matrix result(rows, columns);
  for (int i = 0; i < std::min(rows, rows_); ++i) {
    for (int j = 0; j < std::min(columns, columns_); ++j) result(i, j) = (*this)(i, j);
  }
  return result;
}

Matrix operator*(const Matrix& left, const Matrix& right) {
  Matrix product(left.rows(), right.columns());
  for (int i = 0; i < left.rows(); ++i) {
    for (int k = 0; k < left.columns(); ++k) {
      double factor = left(i, k);
      if (factor == 0) continue;
      for (int j = 0; j < right.columns(); ++j) product(i, j) += factor * right(k, j);
    }
  }
  return product;
}

Matrix operator*(double factor, Matrix matrix) {
  for (int i = 0; i < matrix.rows(); ++i) {
    for (int j = 0; j < matrix.columns(); ++j) matrix(i, j) *= factor;
  }
  return matrix;
}

Spectrum diagonalize(Matrix symmetric) {
  int size = symmetric.rows();
  Matrix vectors = Matrix::identity(size);
  for (int sweep = 0, rotations = 1; rotations > 0 && sweep < kMostJacobiSweeps; ++sweep) {
    rotations = 0;
    for (int p = 0; p < size; ++p) {
      for (int q = p + 1; q < size; ++q) {
        double coupling = symmetric(p, q);
        if (coupling * coupling > 1e-24 * std::abs(symmetric(p, p) * symmetric(q, q))) {
          annihilate(symmetric, vectors, p, q);
          ++rotations;
        }
      }
    }
  }
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return symmetric(i, i); });
  Spectrum spectrum{{}, Matrix(size, size)};
  for (int j = 0; j < size; ++j) {
    spectrum.values.push_back(symmetric(order[j], order[j]));
    for (int i = 0; i < size; ++i) spectrum.vectors(i, j) = vectors(order[j], i);
  }
  return spectrum;
}

Matrix gram_schmidt(const Matrix& overlaps) {
  int size = overlaps.rows(), kept = 0;
  Matrix basis(size, size);  // A row for each orthonormal vector so far.
  for (int next = 0; next < size; ++next) {
    std::vector<double> remainder(next + 1);
    remainder[next] = 1;
    double norm = overlaps(next, next);
    for (int earlier = 0; earlier < kept; ++earlier) {
      double projection = 0;
      for (int i = 0; i < next; ++i) projection += basis(earlier, i) * overlaps(next, i);
      for (int i = 0; i < next; ++i) remainder[i] -= projection * basis(earlier, i);
      norm -= projection * projection;
    }
    if (!(norm > kLeastIndependentShare * overlaps(next, next))) continue;
    for (int i = 0; i <= next; ++i) basis(kept, i) = remainder[i] / std::sqrt(norm);
    ++kept;
  }
  return basis.resized(kept, size).transposed();
}

Spectrum rayleigh_ritz(const Matrix& hamiltonian, const Matrix& overlaps) {
  Matrix basis = gram_schmidt(overlaps);
  Spectrum spectrum = diagonalize(basis.transposed() * hamiltonian * basis);
  spectrum.vectors = basis * spectrum.vectors;
  return spectrum;
}

std::vector<double> solve_symmetric(const Matrix& matrix, std::span<const double> right_side,
                                    double cutoff) {
  auto [values, vectors] = diagonalize(matrix);
  Matrix components = vectors.transposed() * Matrix::column(right_side);
  for (int i = 0; i < matrix.rows(); ++i) {
    components(i, 0) = values[i] > cutoff * values.back() ? components(i, 0) / values[i] : 0;
  }
  Matrix solution = vectors * components;
  return {solution.values().begin(), solution.values().end()};
}

}  // namespace dft

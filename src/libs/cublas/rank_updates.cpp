// Products of which only one triangle is stored, symmetric or Hermitian. Each is made of general
// products on panels of columns, so that workers can share it.

#include <algorithm>

#include "libs/cublas/functions.h"

namespace heddle::libs::blas {
namespace {

constexpr int kPanelWidth = 128;

/// C = alpha op(A) op(B)' + beta C, on one triangle.
struct Update {
  bool is_lower;
  bool is_plain;  ///< Whether op does nothing.
  bool is_hermitian;
  bool conjugates_alpha;
  int n, k;
  Factor alpha, beta;
  Matrix a, b, c;
  Routine gemm;

  template <class T>
  void multiply(int row, int rows, int column, int columns, T keep, T* out, int leading) const {
    auto lines = [&](const Matrix& matrix, int64_t first) {
      return matrix.data.at(is_plain ? first : first * matrix.leading);
    };
    char turn = is_hermitian ? 'C' : 'T';
    T scale = number_as<T>(conjugates_alpha ? std::conj(alpha.get()) : alpha.get());
    gemm.call(is_plain ? 'N' : turn, is_plain ? turn : 'N', rows, columns, k, scale, lines(a, row),
              static_cast<int>(a.leading), lines(b, column), static_cast<int>(b.leading), keep, out,
              leading);
  }

  template <class T>
  void run_panel(int first) const {
    int width = std::min(kPanelWidth, n - first);
    T keep = number_as<T>(beta.get());
    T* panel = reinterpret_cast<T*>(c.data.at(first * c.leading));
    int top = is_lower ? first + width : 0;
    if (int height = is_lower ? n - top : first)
      multiply(top, height, first, width, keep, panel + top, static_cast<int>(c.leading));

    // Half of the square on the diagonal must stay as it is.
    std::vector<T> square(width * width);
    multiply(first, width, first, width, T(), square.data(), width);
    for (int j = 0; j < width; ++j) {
      T* column = panel + j * c.leading + first;
      if (is_hermitian) column[j] = std::real(column[j]);
      for (int i = is_lower ? j : 0; i < (is_lower ? width : j + 1); ++i)
        column[i] = square[j * width + i] + (keep == T() ? T() : keep * column[i]);
      if (is_hermitian) column[j] = std::real(column[j]);
    }
  }
};

void update(Call& call, Fill fill, Op op, int64_t n, int64_t k, Factor alpha, Data a, int64_t lda,
            Data b, int64_t ldb, Factor beta, Data c, int64_t ldc, bool conjugates_alpha = false) {
  bool is_hermitian = call.is_hermitian();
  ensure(flag(op) != (is_hermitian ? 'T' : 'C') || !is_complex(c.type));
  Update work = {flag(fill) == 'L',
                 op == CUBLAS_OP_N,
                 is_hermitian,
                 conjugates_alpha,
                 to_int(n),
                 to_int(k),
                 alpha,
                 beta,
                 before(op, a, lda, n, k),
                 before(op, b, ldb, n, k),
                 {c, ldc, n, n},
                 Routine(named(c, "gemm"))};
  for (const Matrix& matrix : {work.a, work.b, work.c}) to_int(matrix.leading), matrix.span();
  for (const Matrix& matrix : {work.a, work.b, work.c}) call.check(matrix);
  size_t panels = divide_up(n, kPanelWidth);
  call.add(Stage{panels, [=](size_t piece) {
                   size_t panel = work.is_lower ? piece : panels - 1 - piece;  // The tallest first.
                   with_working_type(c.type, [&]<class T> {
                     work.run_panel<T>(static_cast<int>(panel) * kPanelWidth);
                   });
                 }});
}

}  // namespace

void syrk(Call& call, Fill fill, Op op, int64_t n, int64_t k, Scalar alpha, Data a, int64_t lda,
          Scalar beta, Data c, int64_t ldc) {
  syrkx(call, fill, op, n, k, alpha, a, lda, a, lda, beta, c, ldc);
}

void syrkx(Call& call, Fill fill, Op op, int64_t n, int64_t k, Scalar alpha, Data a, int64_t lda,
           Data b, int64_t ldb, Scalar beta, Data c, int64_t ldc) {
  update(call, fill, op, n, k, call.factor(alpha), a, lda, b, ldb, call.factor(beta), c, ldc);
}

void syr2k(Call& call, Fill fill, Op op, int64_t n, int64_t k, Scalar alpha, Data a, int64_t lda,
           Data b, int64_t ldb, Scalar beta, Data c, int64_t ldc) {
  syrkx(call, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  update(call, fill, op, n, k, call.factor(alpha), b, ldb, a, lda, {c.type, 1}, c, ldc,
         call.is_hermitian());
}

}  // namespace heddle::libs::blas

// The two extensions that work on each element of a matrix, which OpenBLAS lacks.

#include <algorithm>

#include "libs/cublas/functions.h"

namespace heddle::libs::blas {
namespace {

/// A transposed term is read in squares of this side, which stay in the cache.
constexpr int64_t kSide = 32;

/// Without the checks for infinities that keep std::complex's product from being vectorized.
template <class T>
T times(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a * b;
  } else {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  }
}

/// factor op(matrix). With a factor of 0 the matrix is not read.
struct Term {
  Op op;
  Factor factor;
  Matrix matrix;

  template <class T>
  auto reader() const {
    T scale = number_as<T>(factor.get());
    const T* elements = reinterpret_cast<const T*>(matrix.data.address);
    int64_t down = op == CUBLAS_OP_N ? 1 : matrix.leading;
    int64_t across = op == CUBLAS_OP_N ? matrix.leading : 1;
    [[maybe_unused]] bool conjugates = op == CUBLAS_OP_C;
    return [=](int64_t row, int64_t column) {
      if (scale == T()) return T();
      T element = elements[row * down + column * across];
      if constexpr (!std::is_floating_point_v<T>) {
        if (conjugates) element = std::conj(element);
      }
      return times(scale, element);
    };
  }
};

/// Sets each element of `c` to `make<T>()(row, column)`.
template <class Make>
void fill(Call& call, const Matrix& c, int64_t height, Make make) {
  call.check(c);
  int64_t m = c.rows.value;
  int64_t n = c.columns.value;
  call.add_ranges(divide_up(n, kSide), static_cast<double>(m * kSide),
                  [=](int64_t first, int64_t end) {
                    with_working_type(c.data.type, [&]<class T> {
                      auto element = make.template operator()<T>();
                      T* out = reinterpret_cast<T*>(c.data.address);
                      for (int64_t left = first * kSide; left < end * kSide; left += kSide) {
                        for (int64_t top = 0; top < m; top += height) {
                          for (int64_t j = left; j < std::min(n, left + kSide); ++j) {
                            for (int64_t i = top; i < std::min(m, top + height); ++i)
                              out[i + j * c.leading] = element(i, j);
                          }
                        }
                      }
                    });
                  });
}

}  // namespace

void geam(Call& call, Op op_a, Op op_b, int64_t m, int64_t n, Scalar alpha, Data a, int64_t lda,
          Scalar beta, Data b, int64_t ldb, Data c, int64_t ldc) {
  auto term = [&](Op op, Scalar scalar, Data data, int64_t leading) {
    Term checked = {op, call.factor(scalar), before(op, data, leading, m, n)};
    int64_t span = checked.matrix.span();
    bool is_in_order = flag(op) == 'N' && leading == ldc;
    if (checked.factor.is_known_zero()) return checked;
    ensure(data.address != c.address || is_in_order || span == 0);
    call.check(checked.matrix);
    return checked;
  };
  Term left = term(op_a, alpha, a, lda);
  Term right = term(op_b, beta, b, ldb);
  fill(call, {c, ldc, m, n}, op_a == CUBLAS_OP_N && op_b == CUBLAS_OP_N ? m : kSide, [=]<class T> {
    return [first = left.reader<T>(), second = right.reader<T>()](int64_t i, int64_t j) {
      return first(i, j) + second(i, j);
    };
  });
}

void dgmm(Call& call, Side side, int64_t m, int64_t n, Data a, int64_t lda, Data x, int64_t incx,
          Data c, int64_t ldc) {
  bool scales_rows = flag(side) == 'L';
  Vector diagonal = {x, incx, scales_rows ? m : n};
  Matrix matrix = {a, lda, m, n};
  call.check(matrix);
  if (matrix.span() != 0) call.check(diagonal);
  fill(call, {c, ldc, m, n}, m, [=]<class T> {
    const T* elements = reinterpret_cast<const T*>(a.address);
    const T* factors = reinterpret_cast<const T*>(x.at(diagonal.offset_of(0, 1)));
    return [=](int64_t i, int64_t j) {
      return times(factors[(scales_rows ? i : j) * incx], elements[i + j * lda]);
    };
  });
}

}  // namespace heddle::libs::blas

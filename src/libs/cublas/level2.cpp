// Operations of a matrix and vectors. Each function also serves its Hermitian or solving twin.

#include "libs/cublas/functions.h"

namespace heddle::libs::blas {
namespace {

Vector vector(Data data, int64_t step, Size size) {
  ensure(step != 0);
  return {data, step, size};
}

Matrix square(Data data, int64_t leading, int64_t n) { return {data, leading, n, n}; }

Matrix band(Data data, int64_t leading, int64_t off_diagonals, int64_t n) {
  return {data, leading, off_diagonals + 1, n};
}

double area(int64_t m, int64_t n) { return static_cast<double>(m) * static_cast<double>(n); }

/// BLAS has no complex syr2, and OpenBLAS's own reads the wrong elements with a negative step.
void update_symmetric(Call& call, bool is_lower, Factor alpha, Vector x, Vector y, Matrix a) {
  int64_t n = a.columns.value;
  call.check(a);
  for (const Vector& each : {x, y}) call.check(each);
  call.add_ranges(n, static_cast<double>(n), [=](int64_t first, int64_t end) {
    with_working_type(a.data.type, [&]<class T> {
      auto at = [](const Vector& vector, int64_t i) {
        return *reinterpret_cast<const T*>(vector.data.at(vector.offset_of(i, 1)));
      };
      T scale = number_as<T>(alpha.get());
      if (scale == T()) return;
      for (int64_t j = first; j < end; ++j) {
        T* column = reinterpret_cast<T*>(a.data.at(j * a.leading));
        T scaled_x = scale * at(x, j);
        T scaled_y = scale * at(y, j);
        for (int64_t i = is_lower ? j : 0; i < (is_lower ? n : j + 1); ++i)
          column[i] += at(x, i) * scaled_y + at(y, i) * scaled_x;
      }
    });
  });
}

}  // namespace

void gemv(Call& call, Op op, int64_t m, int64_t n, Scalar alpha, Data a, int64_t lda, Data x,
          int64_t incx, Scalar beta, Data y, int64_t incy, int64_t batch) {
  bool is_plain = op == CUBLAS_OP_N;
  Size inputs = is_plain ? n : m;
  Size outputs = {is_plain ? m : n, 0};
  Matrix matrix = before(op, a, lda, outputs, inputs);
  call.add({named(y, "gemv"),
            {flag(op), matrix.rows, matrix.columns, call.factor(alpha), matrix,
             vector(x, incx, inputs), call.factor(beta), vector(y, incy, outputs)},
            area(m, n),
            batch});
}

void gemv_strided(Call& call, Op op, int64_t m, int64_t n, Scalar alpha, Data a, int64_t lda,
                  int64_t stride_a, Data x, int64_t incx, int64_t stride_x, Scalar beta, Data y,
                  int64_t incy, int64_t stride_y, int64_t batch) {
  gemv(call, op, m, n, alpha, a.strided(stride_a), lda, x.strided(stride_x), incx, beta,
       y.strided(stride_y), incy, batch);
}

void gbmv(Call& call, Op op, int64_t m, int64_t n, int64_t below, int64_t above, Scalar alpha,
          Data a, int64_t lda, Data x, int64_t incx, Scalar beta, Data y, int64_t incy) {
  bool is_plain = op == CUBLAS_OP_N;
  call.add_namesake({flag(op), m, n, below, above, call.factor(alpha),
                     band(a, lda, multiply_add(below, 1, above), n),
                     vector(x, incx, is_plain ? n : m), call.factor(beta),
                     vector(y, incy, is_plain ? m : n)});
}

void symv(Call& call, Fill fill, int64_t n, Scalar alpha, Data a, int64_t lda, Data x, int64_t incx,
          Scalar beta, Data y, int64_t incy) {
  call.add_namesake({flag(fill), n, call.factor(alpha), square(a, lda, n), vector(x, incx, n),
                     call.factor(beta), vector(y, incy, n)});
}

void sbmv(Call& call, Fill fill, int64_t n, int64_t k, Scalar alpha, Data a, int64_t lda, Data x,
          int64_t incx, Scalar beta, Data y, int64_t incy) {
  call.add_namesake({flag(fill), n, k, call.factor(alpha), band(a, lda, k, n), vector(x, incx, n),
                     call.factor(beta), vector(y, incy, n)});
}

void spmv(Call& call, Fill fill, int64_t n, Scalar alpha, Data a, Data x, int64_t incx, Scalar beta,
          Data y, int64_t incy) {
  call.add_namesake({flag(fill), n, call.factor(alpha), Packed{a, n}, vector(x, incx, n),
                     call.factor(beta), vector(y, incy, n)});
}

void trmv(Call& call, Fill fill, Op op, Diagonal diagonal, int64_t n, Data a, int64_t lda, Data x,
          int64_t incx) {
  call.add_namesake(
      {flag(fill), flag(op), flag(diagonal), n, square(a, lda, n), vector(x, incx, n)});
}

void tbmv(Call& call, Fill fill, Op op, Diagonal diagonal, int64_t n, int64_t k, Data a,
          int64_t lda, Data x, int64_t incx) {
  call.add_namesake(
      {flag(fill), flag(op), flag(diagonal), n, k, band(a, lda, k, n), vector(x, incx, n)});
}

void tpmv(Call& call, Fill fill, Op op, Diagonal diagonal, int64_t n, Data a, Data x,
          int64_t incx) {
  call.add_namesake({flag(fill), flag(op), flag(diagonal), n, Packed{a, n}, vector(x, incx, n)});
}

void ger(Call& call, int64_t m, int64_t n, Scalar alpha, Data x, int64_t incx, Data y, int64_t incy,
         Data a, int64_t lda) {
  Size columns = {n, 1};
  call.add_namesake({m, columns, call.factor(alpha), vector(x, incx, m), vector(y, incy, columns),
                     Matrix{a, lda, m, columns}},
                    area(m, n));
}

void syr(Call& call, Fill fill, int64_t n, Scalar alpha, Data x, int64_t incx, Data a,
         int64_t lda) {
  call.add_namesake({flag(fill), n, call.factor(alpha), vector(x, incx, n), square(a, lda, n)});
}

void syr2(Call& call, Fill fill, int64_t n, Scalar alpha, Data x, int64_t incx, Data y,
          int64_t incy, Data a, int64_t lda) {
  if (is_complex(a.type) && !call.is_hermitian()) {
    update_symmetric(call, flag(fill) == 'L', call.factor(alpha), vector(x, incx, n),
                     vector(y, incy, n), square(a, lda, n));
    return;
  }
  call.add_namesake({flag(fill), n, call.factor(alpha), vector(x, incx, n), vector(y, incy, n),
                     square(a, lda, n)});
}

void spr(Call& call, Fill fill, int64_t n, Scalar alpha, Data x, int64_t incx, Data a) {
  call.add_namesake({flag(fill), n, call.factor(alpha), vector(x, incx, n), Packed{a, n}});
}

void spr2(Call& call, Fill fill, int64_t n, Scalar alpha, Data x, int64_t incx, Data y,
          int64_t incy, Data a) {
  call.add_namesake(
      {flag(fill), n, call.factor(alpha), vector(x, incx, n), vector(y, incy, n), Packed{a, n}});
}

void tpttr(Call& call, Fill fill, int n, Data packed, Data a, int lda) {
  call.add_namesake({flag(fill), Size(n), Packed{packed, n}, square(a, lda, n),
                     Factor{CUDA_R_64F}});  // The last takes LAPACK's status.
}

void trttp(Call& call, Fill fill, int n, Data a, int lda, Data packed) {
  call.add_namesake(
      {flag(fill), Size(n), square(a, lda, n), Packed{packed, n}, Factor{CUDA_R_64F}});
}

}  // namespace heddle::libs::blas

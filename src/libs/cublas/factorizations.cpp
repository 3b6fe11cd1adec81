// Batches of small factorizations, each by LAPACK on one worker.

#include <algorithm>

#include "libs/cublas/functions.h"
#include "support/error.h"

namespace heddle::libs::blas {
namespace {

/// A checked batch of matrices.
struct Batch {
  Batch(Call& call, Data list, int leading_size, int rows, int columns, int count)
      : data(list), leading(leading_size), span(Matrix{list, leading_size, rows, columns}.span()) {
    ensure(count >= 0);
    call.check(data, span, count);
  }

  std::byte* operator[](int64_t index) const { return data.member(index, span); }

  Data data;
  int leading;
  int64_t span;
};

/// Runs `solve(index)` for each of a batch of m by n matrices.
template <class Solve>
void for_each_matrix(Call& call, int batch, int m, int n, Solve solve) {
  if (m == 0 || n == 0) return;
  call.add_ranges(batch, 4 * product_cost(m, n, n), [=](int64_t first, int64_t end) {
    for (int64_t index = first; index < end; ++index) solve(index);
  });
}

/// Tells the host which argument is the first that is invalid, as LAPACK counts them.
void check_arguments(int* info, std::initializer_list<std::pair<int, bool>> positions) {
  required(info) = 0;
  for (auto [position, is_valid] : positions) {
    if (!is_valid) *info = -position;
    ensure(is_valid);
  }
}

/// A matrix's row of `pivots`, which a factorization without pivoting does not have.
std::vector<int> pivots_of(const int* pivots, int64_t index, int n) {
  std::vector<int> rows(n);
  for (int i = 0; i < n; ++i) {
    rows[i] = pivots ? pivots[index * n + i] : i + 1;
    if (rows[i] < 1 || rows[i] > n)
      throw UserError("pivot {} of matrix {} is {}, which is no row", i, index, rows[i]);
  }
  return rows;
}

/// Gives 0, or the first column, counting from 1, whose pivot is zero.
template <class T>
int factor_without_pivoting(T* a, int64_t leading, int n) {
  int singular = 0;
  for (int k = 0; k < n; ++k) {
    T* pivot_column = a + k * leading;
    if (pivot_column[k] == T()) {
      if (singular == 0) singular = k + 1;
      continue;
    }
    for (int i = k + 1; i < n; ++i) pivot_column[i] /= pivot_column[k];
    for (T* column = pivot_column + leading; column < a + n * leading; column += leading) {
      for (int i = k + 1; i < n; ++i) column[i] -= pivot_column[i] * column[k];
    }
  }
  return singular;
}

/// LAPACK's scratch space, with room for its blocked algorithms.
struct Workspace {
  explicit Workspace(int columns) : size(64 * columns), numbers(size) {}
  int size;
  std::vector<Number> numbers;
};

void invert(Call& call, int n, Data a, int lda, const int* pivots, Data c, int ldc, int* info,
            int batch, bool is_factored) {
  Batch in(call, a, lda, n, n, batch);
  Batch out(call, c, ldc, n, n, batch);
  if (pivots) call.check(pivots, int64_t{n} * batch);
  call.check(info, batch);
  Routine copy(named(c, "lacpy"));
  Routine factor(named(c, "getrf"));
  Routine invert_factors(named(c, "getri"));
  for_each_matrix(call, batch, n, n, [=](int64_t index) {
    std::vector<int> rows = pivots_of(pivots, index, n);
    std::byte* matrix = out[index];
    copy.call('A', n, n, in[index], lda, matrix, ldc);
    if (!is_factored) factor.call(n, n, matrix, ldc, rows.data(), info + index);
    Workspace work(n);
    invert_factors.call(n, matrix, ldc, rows.data(), work.numbers.data(), work.size, info + index);
  });
}

}  // namespace

void getrf(Call& call, int n, Data a, int lda, int* pivots, int* info, int batch) {
  Batch matrices(call, a, lda, n, n, batch);
  if (pivots) call.check(pivots, int64_t{n} * batch);
  if (pivots || info) call.check(info, batch);
  for_each_matrix(call, batch, n, n, [=, routine = Routine(named(a, "getrf"))](int64_t index) {
    if (pivots) return routine.call(n, n, matrices[index], lda, pivots + index * n, info + index);
    with_working_type(a.type, [&]<class T> {
      int singular = factor_without_pivoting(reinterpret_cast<T*>(matrices[index]), lda, n);
      if (info) info[index] = singular;
    });
  });
}

void getrs(Call& call, Op op, int n, int columns, Data a, int lda, const int* pivots, Data b,
           int ldb, int* info, int batch) {
  check_arguments(info, {{1, op <= CUBLAS_OP_C},
                         {2, n >= 0},
                         {3, columns >= 0},
                         {5, lda >= std::max(n, 1)},
                         {8, ldb >= std::max(n, 1)},
                         {10, batch >= 0}});
  Batch factors(call, a, lda, n, n, batch);
  Batch sides(call, b, ldb, n, columns, batch);
  if (pivots) call.check(pivots, int64_t{n} * batch);
  for_each_matrix(call, batch, columns, n,
                  [=, letter = flag(op), routine = Routine(named(a, "getrs"))](int64_t index) {
                    int status = 0;
                    routine.call(letter, n, columns, factors[index], lda,
                                 pivots_of(pivots, index, n).data(), sides[index], ldb, &status);
                  });
}

void getri(Call& call, int n, Data a, int lda, const int* pivots, Data c, int ldc, int* info,
           int batch) {
  invert(call, n, a, lda, pivots, c, ldc, info, batch, /*is_factored=*/true);
}

void matinv(Call& call, int n, Data a, int lda, Data c, int ldc, int* info, int batch) {
  ensure(n <= 32);
  invert(call, n, a, lda, nullptr, c, ldc, info, batch, /*is_factored=*/false);
}

void geqrf(Call& call, int m, int n, Data a, int lda, Data tau, int* info, int batch) {
  check_arguments(info, {{1, m >= 0}, {2, n >= 0}, {4, lda >= std::max(m, 1)}, {7, batch >= 0}});
  Batch matrices(call, a, lda, m, n, batch);
  Batch scales(call, tau, 1, 1, std::min(m, n), batch);
  for_each_matrix(call, batch, m, n, [=, routine = Routine(named(a, "geqrf"))](int64_t index) {
    Workspace work(n);
    int status = 0;
    routine.call(m, n, matrices[index], lda, scales[index], work.numbers.data(), work.size,
                 &status);
  });
}

void gels(Call& call, Op op, int m, int n, int columns, Data a, int lda, Data c, int ldc, int* info,
          int* each_info, int batch) {
  check_arguments(info, {{1, op <= CUBLAS_OP_C},
                         {2, m >= 0},
                         {3, n >= 0},
                         {4, columns >= 0},
                         {6, lda >= std::max(m, 1)},
                         {8, ldc >= std::max(m, 1)},
                         {11, batch >= 0}});
  ensure(op == CUBLAS_OP_N && m >= n, CUBLAS_STATUS_NOT_SUPPORTED);
  Batch matrices(call, a, lda, m, n, batch);
  Batch sides(call, c, ldc, m, columns, batch);
  if (each_info) call.check(each_info, batch);
  for_each_matrix(call, batch, m, n, [=, routine = Routine(named(a, "gels"))](int64_t index) {
    Workspace work(n + columns);
    int status = 0;
    routine.call('N', m, n, columns, matrices[index], lda, sides[index], ldc, work.numbers.data(),
                 work.size, each_info ? each_info + index : &status);
  });
}

}  // namespace heddle::libs::blas

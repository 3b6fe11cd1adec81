// nvcc: -lcublas -std=c++20
// Every function of level 2 in every type and mode, against loops over a dense matrix. The elements
// are small integers, so every result is exact.
#include <cublas_v2.h>

#include <complex>
#include <functional>

#include "check.h"

namespace {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;
using Matrix = std::function<Number(int row, int column)>;

constexpr int kOrder = 7, kBand = 2, kLeading = 9, kStep = -2;
constexpr Number kUnused = 1000;  // Fills the gaps, which must be neither read nor written.
constexpr cublasOperation_t kOperations[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};

cublasHandle_t handle;

enum class Storage { Full, Band, Packed };

/// The diagonals that are stored.
struct Shape {
  Storage storage;
  int below, above;
  int rows = kOrder;

  bool has(int i, int j) const { return i - j <= below && j - i <= above; }

  Numbers store(const Matrix& matrix) const {
    Numbers stored(storage == Storage::Packed ? 0 : kLeading * kOrder, kUnused);
    for (int j = 0; j < kOrder; ++j) {
      for (int i = 0; i < rows; ++i) {
        if (!has(i, j)) continue;
        if (storage == Storage::Packed) stored.push_back(matrix(i, j));
        if (storage == Storage::Full) stored[i + j * kLeading] = matrix(i, j);
        if (storage == Storage::Band) stored[above + i - j + j * kLeading] = matrix(i, j);
      }
    }
    return stored;
  }
};

Shape triangle(Storage storage, cublasFillMode_t fill) {
  int width = storage == Storage::Band ? kBand : kOrder;
  return fill == CUBLAS_FILL_MODE_LOWER ? Shape{storage, width, 0} : Shape{storage, 0, width};
}

/// As a vector with kStep lies in memory.
Numbers spread(const Numbers& vector) {
  Numbers stored(vector.size() * -kStep, kUnused);
  for (size_t i = 0; i < vector.size(); ++i) stored[(vector.size() - 1 - i) * -kStep] = vector[i];
  return stored;
}

Matrix operated(cublasOperation_t operation, const Matrix& a) {
  if (operation == CUBLAS_OP_N) return a;
  return [=](int i, int j) { return operation == CUBLAS_OP_C ? conj(a(j, i)) : a(j, i); };
}

Numbers multiply_add(Number alpha, const Matrix& a, const Numbers& x, Number beta, Numbers y) {
  for (int i = 0; i < std::ssize(y); ++i) {
    y[i] *= beta;
    for (int j = 0; j < std::ssize(x); ++j) y[i] += alpha * a(i, j) * x[j];
  }
  return y;
}

template <class T, class Real>
struct Tests {
  static constexpr bool kIsComplex = !std::is_same_v<T, Real>;

  static Number number(int seed) { return Number(seed * 7 % 5 - 2, kIsComplex ? seed % 3 - 1 : 0); }
  static Number element(int i, int j) { return number(3 * i + 11 * j); }

  static Numbers vector(int size, int seed) {
    Numbers numbers(size);
    for (Number& each : numbers) each = number(seed++);
    return numbers;
  }

  static T narrow(Number value) {
    if constexpr (kIsComplex)
      return {Real(value.real()), Real(value.imag())};
    else
      return T(value.real());
  }

  struct Array : DeviceArray<T> {
    explicit Array(const Numbers& numbers) : DeviceArray<T>(narrowed(numbers)) {}

    static std::vector<T> narrowed(const Numbers& numbers) {
      std::vector<T> values;
      values.reserve(numbers.size());
      for (Number each : numbers) values.push_back(narrow(each));
      return values;
    }

    bool holds(const Numbers& expected) const {
      Numbers actual;
      for (T each : this->to_host()) {
        if constexpr (kIsComplex)
          actual.emplace_back(each.x, each.y);
        else
          actual.emplace_back(each);
      }
      return actual == expected;
    }
  };

  /// Calls a function with the arguments that its storage needs in the middle.
  template <Storage kStorage>
  static int call(auto function, auto before, T* a, auto... after) {
    auto with = [&](auto... middle) {
      return std::apply(
          [&](auto... first) { return function(handle, first..., middle..., after...); }, before);
    };
    if constexpr (kStorage == Storage::Packed)
      return with(a);
    else
      return with(a, kLeading);
  }

  template <Storage kStorage>
  static auto sizes() {
    if constexpr (kStorage == Storage::Band)
      return std::tuple(kOrder, kBand);
    else
      return std::tuple(kOrder);
  }

  /// A(i, j) from the stored triangle. The diagonal of a Hermitian matrix is real.
  static Matrix mirrored(Shape shape, bool is_hermitian) {
    return [=](int i, int j) -> Number {
      if (i == j && is_hermitian) return element(i, j).real();
      if (shape.has(i, j)) return element(i, j);
      return !shape.has(j, i) ? 0 : is_hermitian ? conj(element(j, i)) : element(j, i);
    };
  }

  const Number alpha = number(5) + 1.0, beta = number(2);
  const T narrow_alpha = narrow(alpha), narrow_beta = narrow(beta);
  const Numbers x = vector(kOrder, 1), y = vector(kOrder, 9);

  template <Storage kStorage>
  void general(auto function) const {
    Shape shape = kStorage == Storage::Band ? Shape{kStorage, 1, 3, 5} : Shape{kStorage, 9, 9, 5};
    Matrix a = [=](int i, int j) { return shape.has(i, j) ? element(i, j) : 0; };
    for (cublasOperation_t op : kOperations) {
      Numbers in = vector(op == CUBLAS_OP_N ? kOrder : shape.rows, 1);
      Numbers out = vector(op == CUBLAS_OP_N ? shape.rows : kOrder, 9);
      Array da(shape.store(a)), dx(spread(in)), dy(spread(out));
      auto run = [&](auto... band) {
        return call<kStorage>(function, std::tuple(op, shape.rows, kOrder, band..., &narrow_alpha),
                              da.data(), dx.data(), kStep, &narrow_beta, dy.data(), kStep);
      };
      if constexpr (kStorage == Storage::Band)
        CHECK_CUDA(run(shape.below, shape.above));
      else
        CHECK_CUDA(run());
      CHECK(dy.holds(spread(multiply_add(alpha, operated(op, a), in, beta, out))));
    }
  }

  template <Storage kStorage>
  void symmetric(auto function, cublasFillMode_t fill, bool is_hermitian) const {
    Shape shape = triangle(kStorage, fill);
    Array da(shape.store(element)), dx(spread(x)), dy(spread(y));
    auto before = tuple_cat(std::tuple(fill), sizes<kStorage>(), std::tuple(&narrow_alpha));
    CHECK_CUDA(call<kStorage>(function, before, da.data(), dx.data(), kStep, &narrow_beta,
                              dy.data(), kStep));
    CHECK(dy.holds(spread(multiply_add(alpha, mirrored(shape, is_hermitian), x, beta, y))));
  }

  template <Storage kStorage>
  void triangular(auto multiply, auto solve, cublasFillMode_t fill) const {
    Shape shape = triangle(kStorage, fill);
    for (cublasDiagType_t diagonal : {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT}) {
      auto with_diagonal = [&](Number value) -> Matrix {
        return [=](int i, int j) { return i == j ? value : shape.has(i, j) ? element(i, j) : 0; };
      };
      for (cublasOperation_t op : kOperations) {
        Array da(shape.store(with_diagonal(2))), dx(spread(x));
        auto before = tuple_cat(std::tuple(fill, op, diagonal), sizes<kStorage>());
        Matrix a = operated(op, with_diagonal(diagonal == CUBLAS_DIAG_UNIT ? 1 : 2));
        CHECK_CUDA(call<kStorage>(multiply, before, da.data(), dx.data(), kStep));
        CHECK(dx.holds(spread(multiply_add(1, a, x, 0, x))));
        CHECK_CUDA(call<kStorage>(solve, before, da.data(), dx.data(), kStep));
        CHECK(dx.holds(spread(x)));
      }
    }
  }

  void outer_product(auto function, bool conjugates) const {
    Shape shape = {Storage::Full, 9, 9, 5};
    Numbers column = vector(shape.rows, 1);
    Array da(shape.store(element)), dx(spread(column)), dy(spread(y));
    CHECK_CUDA(function(handle, shape.rows, kOrder, &narrow_alpha, dx.data(), kStep, dy.data(),
                        kStep, da.data(), kLeading));
    CHECK(da.holds(shape.store([&](int i, int j) {
      return element(i, j) + alpha * column[i] * (conjugates ? conj(y[j]) : y[j]);
    })));
  }

  template <Storage kStorage, bool kIsHermitian>
  void updates(auto rank1, auto rank2, cublasFillMode_t fill) const {
    Shape shape = triangle(kStorage, fill);
    Matrix a = mirrored(shape, kIsHermitian);
    auto turn = [](Number value) { return kIsHermitian ? conj(value) : value; };
    Array once(shape.store(a)), twice(shape.store(a)), dx(spread(x)), dy(spread(y));
    std::conditional_t<kIsHermitian, Real, T> three = {3};
    CHECK_CUDA(
        call<kStorage>(rank1, std::tuple(fill, kOrder, &three, dx.data(), kStep), once.data()));
    CHECK(once.holds(shape.store([&](int i, int j) { return a(i, j) + 3.0 * x[i] * turn(x[j]); })));
    auto before = std::tuple(fill, kOrder, &narrow_alpha, dx.data(), kStep, dy.data(), kStep);
    CHECK_CUDA(call<kStorage>(rank2, before, twice.data()));
    CHECK(twice.holds(shape.store([&](int i, int j) {
      return a(i, j) + alpha * x[i] * turn(y[j]) + turn(alpha) * y[i] * turn(x[j]);
    })));
  }
};

}  // namespace

// H and h are "he" and "h" for complex types, and "sy" and "s" for real ones.
#define TEST_TYPE(P, T, Real, H, h, ger)                                          \
  {                                                                               \
    Tests<T, Real> tests;                                                         \
    constexpr bool kHermitian = Tests<T, Real>::kIsComplex;                       \
    tests.general<Full>(cublas##P##gemv);                                         \
    tests.general<Band>(cublas##P##gbmv);                                         \
    tests.outer_product(cublas##P##ger, false);                                   \
    tests.symmetric<Full>(cublas##P##symv, fill, false);                          \
    tests.symmetric<Full>(cublas##P##H##mv, fill, kHermitian);                    \
    tests.symmetric<Band>(cublas##P##h##bmv, fill, kHermitian);                   \
    tests.symmetric<Packed>(cublas##P##h##pmv, fill, kHermitian);                 \
    tests.triangular<Full>(cublas##P##trmv, cublas##P##trsv, fill);               \
    tests.triangular<Band>(cublas##P##tbmv, cublas##P##tbsv, fill);               \
    tests.triangular<Packed>(cublas##P##tpmv, cublas##P##tpsv, fill);             \
    tests.updates<Full, false>(cublas##P##syr, cublas##P##syr2, fill);            \
    tests.updates<Full, kHermitian>(cublas##P##H##r, cublas##P##H##r2, fill);     \
    tests.updates<Packed, kHermitian>(cublas##P##h##pr, cublas##P##h##pr2, fill); \
  }

int main() {
  using enum Storage;
  CHECK_CUDA(cublasCreate(&handle));
  for (cublasFillMode_t fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
    TEST_TYPE(S, float, float, sy, s, ger)
    TEST_TYPE(D, double, double, sy, s, ger)
    TEST_TYPE(C, cuComplex, float, he, h, geru)
    TEST_TYPE(Z, cuDoubleComplex, double, he, h, geru)
  }
  Tests<cuComplex, float>().outer_product(cublasCgerc, true);
  Tests<cuDoubleComplex, double>().outer_product(cublasZgerc, true);
  CHECK_CUDA(cublasDestroy(handle));
}

// Vectors reduced to one number. The ranges are of a fixed length and are combined in order, so a
// result does not depend on the number of workers.

#include <algorithm>
#include <memory>
#include <numeric>

#include "libs/cublas/functions.h"
#include "libs/cublas/tiles.h"

namespace heddle::libs::blas {
namespace {

constexpr int64_t kRangeLength = 1 << 15;

struct Range {
  int64_t first;
  int count;

  Block of(const Vector& vector) const {
    return {{vector.data.at(vector.offset_of(first, count)), vector.data.type, vector.step},
            1,
            count,
            working_type(vector.data.type)};
  }
};

using Partials = std::vector<Number>;

void reduce(Call& call, std::initializer_list<Vector> operands, Data result,
            std::function<Number(Range)> reduce_range,
            std::function<Number(const Partials&)> combine) {
  for (const Vector& vector : operands) {
    to_int(vector.step);
    call.check(vector, 1, Use::Whole);
  }
  call.check_result(result);
  int64_t n = operands.begin()->size.value;
  auto partials = std::make_shared<Partials>(divide_up(n, kRangeLength));
  auto fill = [=, reduce_range = std::move(reduce_range)](size_t index) {
    auto first = static_cast<int64_t>(index) * kRangeLength;
    (*partials)[index] = reduce_range({first, static_cast<int>(std::min(kRangeLength, n - first))});
  };
  bool is_one_range = partials->size() == 1;
  if (!is_one_range) call.add(Stage{partials->size(), fill});
  call.add(Stage{1, [=, combine = std::move(combine)](size_t) {
                   if (is_one_range) fill(0);
                   store(result.address, result.type, combine(*partials));
                 }});
}

Number sum(const Partials& partials) {
  return std::accumulate(partials.begin(), partials.end(), Number());
}

Number root_of_squares(const Partials& partials) {
  double root = 0;
  for (Number partial : partials) root = std::hypot(root, partial.real());
  return root;
}

/// BLAS takes a vector alone as empty unless its step is positive.
Vector forwards(Data x, int64_t step, int64_t n) {
  return {x, step, step > 0 ? std::max<int64_t>(n, 0) : 0};
}

void reduce_to_real(Call& call, const char* stem, const Vector& x, Data result,
                    Number (*combine)(const Partials&)) {
  Type type = x.data.type;
  Routine routine(!is_complex(type) ? named(x.data, stem)
                                    : std::string(is_double(type) ? "dz" : "sc") + stem);
  auto reduce_range = [=](Range range) -> Number {
    Block block = range.of(x);
    return is_double(type) ? routine.call<double>(range.count, block.address(), block.leading())
                           : routine.call<float>(range.count, block.address(), block.leading());
  };
  reduce(call, {x}, result, reduce_range, combine);
}

}  // namespace

void asum(Call& call, int64_t n, Data x, int64_t incx, Data result) {
  reduce_to_real(call, "asum", forwards(x, incx, n), result, sum);
}

void nrm2(Call& call, int64_t n, Data x, int64_t incx, Data result) {
  reduce_to_real(call, "nrm2", forwards(x, incx, n), result, root_of_squares);
}

void nrm2_ex(Call& call, int64_t n, const void* x, Type x_type, int64_t incx, void* result,
             Type result_type, Type execution) {
  ensure(is_double(x_type) == is_double(execution) && is_double(x_type) == is_double(result_type),
         CUBLAS_STATUS_NOT_SUPPORTED);
  check_types(working_type(x_type), {x_type});
  nrm2(call, n, {x, x_type}, incx,
       {result,
        is_complex(result_type) ? (is_double(x_type) ? CUDA_R_64F : CUDA_R_32F) : result_type});
}

void dot(Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy, Data result) {
  Type type = working_type(x.type);
  const char* stem = !is_complex(type)                               ? "dot"
                     : call.name().find("dotc") != std::string::npos ? "dotc_sub"
                                                                     : "dotu_sub";
  // Fortran compilers differ in how they return a complex number, so this takes the C interface.
  void* function = find_in_openblas("cblas_" + named(x, stem));
  Vector left = {x, incx, std::max<int64_t>(n, 0)};
  Vector right = {y, incy, left.size};
  auto reduce_range = [=](Range range) -> Number {
    Block a = range.of(left);
    Block b = range.of(right);
    auto run = [&]<class Result>(Result /*type*/, auto... out) {
      return reinterpret_cast<Result (*)(int, void*, int, void*, int, decltype(out)...)>(function)(
          range.count, a.address(), a.leading(), b.address(), b.leading(), out...);
    };
    if (!is_complex(type)) return is_double(type) ? run(0.0) : run(0.0F);
    Stored product;
    run(0, &product);
    return load(&product, type);
  };
  reduce(call, {left, right}, result, reduce_range, sum);
}

void dot_ex(Call& call, int64_t n, const void* x, Type x_type, int64_t incx, const void* y,
            Type y_type, int64_t incy, void* result, Type result_type, Type execution) {
  check_types(execution, {x_type, y_type, result_type});
  dot(call, n, {x, x_type}, incx, {y, y_type}, incy, {result, result_type});
}

void find_extreme(Call& call, int64_t n, Data x, int64_t incx, Data result) {
  Vector vector = forwards(x, incx, n);
  auto find_in_range = [=, routine = Routine(call.name())](Range range) -> Number {
    Block block = range.of(vector);
    int index = routine.call<int>(range.count, block.address(), block.leading());
    return static_cast<double>(range.first + std::max(index, 1));
  };
  auto choose = [=, sign = call.name().ends_with("max") ? 1 : -1](const Partials& indices) {
    auto merit = [&](Number index) {
      Number element = load(x.at((static_cast<int64_t>(index.real()) - 1) * incx), x.type);
      return sign * (std::abs(element.real()) + std::abs(element.imag()));
    };
    return indices.empty() ? Number() : *std::ranges::max_element(indices, {}, merit);
  };
  reduce(call, {vector}, result, find_in_range, choose);
}

}  // namespace heddle::libs::blas

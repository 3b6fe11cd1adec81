// Operations on vectors.

#include <algorithm>

#include "libs/cublas/functions.h"

namespace heddle::libs::blas {
namespace {

/// Elements with a step of 0 are one and the same, so only one worker may write them.
Size elements(int64_t n, int64_t output_step) {
  return {std::max<int64_t>(n, 0), output_step == 0 ? Size::kWhole : 0};
}

void scale(Call& call, std::string routine, int64_t n, Factor alpha, Data x, int64_t incx) {
  Size size = elements(incx > 0 ? n : 0, incx);
  call.add({std::move(routine), {size, alpha, Vector{x, incx, size}}, static_cast<double>(n)});
}

/// Runs the function's namesake on a few numbers that lie where the pointer mode says.
void compute_scalars(Call& call, std::initializer_list<std::pair<Data, int>> operands) {
  Routine::Addresses addresses = {};
  for (size_t i = 0; const auto& [data, count] : operands) {
    call.check_result(data, count);
    addresses[i++] = data.address;
  }
  call.add(Stage{1, [=, routine = Routine(call.name())](size_t) { routine.call_with(addresses); }});
}

}  // namespace

void axpy(Call& call, int64_t n, Scalar alpha, Data x, int64_t incx, Data y, int64_t incy) {
  Size size = elements(n, incy);
  call.add({named(y, "axpy"),
            {size, call.factor(alpha), Vector{x, incx, size}, Vector{y, incy, size}},
            static_cast<double>(n)});
}

void axpy_ex(Call& call, int64_t n, const void* alpha, Type alpha_type, const void* x, Type x_type,
             int64_t incx, void* y, Type y_type, int64_t incy, Type execution) {
  check_types(execution, {alpha_type, x_type, y_type});
  axpy(call, n, {alpha, alpha_type}, {x, x_type}, incx, {y, y_type}, incy);
}

void scal(Call& call, int64_t n, Scalar alpha, Data x, int64_t incx) {
  scale(call, call.name(), n, call.factor(alpha), x, incx);
}

void scal_ex(Call& call, int64_t n, const void* alpha, Type alpha_type, void* x, Type x_type,
             int64_t incx, Type execution) {
  check_types(execution, {alpha_type, x_type});
  Data data(x, x_type);
  scale(call, named(data, "scal"), n, call.factor({alpha, alpha_type}), data, incx);
}

void copy(Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy) {
  Size size = elements(n, x.is_output && incx == 0 ? 0 : incy);
  call.add_namesake({size, Vector{x, incx, size}, Vector{y, incy, size}}, static_cast<double>(n));
}

void rot(Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy, Scalar cosine,
         Scalar sine) {
  Size size = elements(n, incx == 0 ? 0 : incy);
  call.add_namesake(
      {size, Vector{x, incx, size}, Vector{y, incy, size}, call.factor(cosine), call.factor(sine)},
      static_cast<double>(n));
}

void rotm(Call& call, int64_t n, Data x, int64_t incx, Data y, int64_t incy, Data parameters) {
  if (n <= 0) return;
  call.check(Vector{x, incx, n});
  call.check(Vector{y, incy, n});
  ensure(parameters.address != nullptr);
  std::vector<std::byte> copied;
  if (call.has_host_scalars()) {
    copied.assign(parameters.at(0), parameters.at(5));
  } else {
    call.check(parameters, 5);
  }
  std::array sizes = {to_int(n), to_int(incx), to_int(incy)};
  call.add(Stage{1, [=, routine = Routine(call.name())](size_t) {
                   routine.call(sizes[0], x.address, sizes[1], y.address, sizes[2],
                                copied.empty() ? parameters.address : copied.data());
                 }});
}

void rotg(Call& call, Data a, Data b, Data cosine, Data sine) {
  compute_scalars(call, {{a, 1}, {b, 1}, {cosine, 1}, {sine, 1}});
}

void rotmg(Call& call, Data d1, Data d2, Data x1, Data y1, Data parameters) {
  compute_scalars(call, {{d1, 1}, {d2, 1}, {x1, 1}, {y1, 1}, {parameters, 5}});
}

}  // namespace heddle::libs::blas

// Cuts a batch of transforms into pieces that the workers share.
//
// Small transforms are dealt out whole. A large one takes two passes, each over slabs that fit in a
// core's cache: every axis but the outermost, and then that one.

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "host/vector_unit.h"
#include "libs/common/device.h"
#include "libs/common/entry.h"
#include "libs/cufft/plan.h"

namespace heddle::libs::fft {
namespace {

constexpr int64_t kSlabBytes = 256 << 10;
/// Less than this is not worth waking a worker for.
constexpr int64_t kLeastPieceBytes = 32 << 10;
/// DUCC puts neighboring lines in vector lanes, so a piece holds a multiple of this many.
constexpr int64_t kLinesTogether = 16;

decltype(&heddle_transform) load_transform() {
  std::vector<host::VectorUnit> units = host::known_vector_units();
  auto unit = std::ranges::find(units.rbegin(), units.rend(), host::selected_vector_unit().name,
                                &host::VectorUnit::name);
  for (; unit != units.rend(); ++unit) {
    if (void* module = dlopen(fmt::format("libheddle-fft-{}.so", unit->name).c_str(), RTLD_LAZY))
      return reinterpret_cast<decltype(&heddle_transform)>(dlsym(module, "heddle_transform"));
  }
  fail(kLibrary.not_initialized, dlerror());
}

int64_t element_bytes(const Transform& transform, bool is_input) {
  bool is_real = transform.kind == (is_input ? Kind::RealToComplex : Kind::ComplexToReal);
  return (transform.is_double ? 8 : 4) * (is_real ? 1 : 2);
}

int64_t element_count(const Array& array) {
  return std::reduce(array.shape.begin(), array.shape.end(), int64_t{1}, std::multiplies());
}

/// From the first element to the end of the last.
int64_t span_bytes(const Array& array, int64_t element_bytes) {
  int64_t elements = 1;
  for (size_t axis = 0; axis < array.shape.size(); ++axis)
    elements = multiply_add(array.shape[axis] - 1, array.strides[axis], elements);
  return multiply_add(elements, element_bytes);
}

std::vector<events::Operand> operands_of(const Transform& transform) {
  if (!is_observed()) return {};
  std::vector<events::Operand> operands;
  for (bool is_input : {true, false}) {
    const Array& array = is_input ? transform.in : transform.out;
    int64_t bytes = element_bytes(transform, is_input);
    std::vector<Axis> axes;
    axes.reserve(array.shape.size());
    for (size_t axis = 0; axis < array.shape.size(); ++axis)
      axes.push_back({static_cast<int64_t>(array.shape[axis]), array.strides[axis] * bytes});
    if (std::optional<events::Region> region = region_of(array.data, bytes, std::move(axes)))
      operands.push_back({*region, !is_input, is_input});
  }
  return operands;
}

/// Axis 0 is the batch.
Array lay_out(void* data, int64_t batch, const std::vector<int64_t>& shape, const Layout& layout) {
  Array array = {data, {static_cast<size_t>(batch)}, std::vector<ptrdiff_t>(shape.size() + 1)};
  array.shape.insert(array.shape.end(), shape.begin(), shape.end());
  array.strides.back() = layout.stride;
  for (size_t axis = shape.size() - 1; axis > 0; --axis)
    array.strides[axis] = multiply_add(array.strides[axis + 1], layout.embedding[axis]);
  array.strides[0] = batch > 1 ? layout.distance : 0;
  return array;
}

Layout dense(const std::vector<int64_t>& shape) {
  return {shape, 1, std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies())};
}

Array lay_out(const Problem& problem, bool is_input, void* data, bool is_in_place) {
  std::vector<int64_t> shape = problem.shape(is_input);
  std::vector<int64_t> padded = shape;
  if (is_in_place && problem.is_real(is_input)) padded.back() = (padded.back() / 2 + 1) * 2;
  return lay_out(data, problem.batch, shape,
                 (is_input ? problem.input : problem.output).value_or(dense(padded)));
}

/// Whether each line of the output takes the place of the same line of the input, and of no other.
bool lines_coincide(const Transform& transform) {
  const auto& [kind, is_double, is_forward, in, out, axes] = transform;
  if (in.data != out.data) return false;
  if (kind == Kind::ComplexToComplex) return in.strides == out.strides;
  std::vector<ptrdiff_t> doubled = (kind == Kind::RealToComplex ? out : in).strides;
  std::for_each(doubled.begin(), doubled.end() - 1, [](ptrdiff_t& stride) { stride *= 2; });
  return doubled.back() == 1 && doubled == (kind == Kind::RealToComplex ? in : out).strides;
}

/// Keeps `count` indices from `first` along an axis that is not transformed.
void narrow(Transform& transform, size_t axis, size_t first, size_t count) {
  for (bool is_input : {true, false}) {
    Array& array = is_input ? transform.in : transform.out;
    array.data = static_cast<std::byte*>(array.data) +
                 first * array.strides[axis] * element_bytes(transform, is_input);
    array.shape[axis] = std::min(count, array.shape[axis] - first);
  }
}

/// DUCC has a faster way for a long transform, if the array has no other axis.
void drop_batch_of_one(Transform& transform) {
  if (transform.in.shape[0] != 1) return;
  for (Array* array : {&transform.in, &transform.out}) {
    array->shape.erase(array->shape.begin());
    array->strides.erase(array->strides.begin());
  }
  for (size_t& axis : transform.axes) --axis;
}

/// A piece is a range along `axis`: of the batch if that is 0, and otherwise of one transform.
Stage share_along(const Transform& whole, size_t axis) {
  static const auto transform = load_transform();
  auto length = static_cast<int64_t>(whole.in.shape[axis]);
  int64_t repeats = axis == 0 ? 1 : static_cast<int64_t>(whole.in.shape[0]);
  int64_t slice_bytes = element_count(whole.in) / repeats / length * element_bytes(whole, true);
  int64_t fair_bytes = std::max(kLeastPieceBytes, slice_bytes * length * repeats / worker_count());
  int64_t step = divide_up(std::min(kSlabBytes, fair_bytes), slice_bytes);
  bool slices_are_lines = whole.in.shape.size() == (axis == 0 ? 2 : 3);
  if (slices_are_lines && length >= kLinesTogether * worker_count())
    step = divide_up(step, kLinesTogether) * kLinesTogether;
  size_t ranges = divide_up(length, step);
  return {repeats * ranges, [=](size_t piece) {
            Transform part = whole;
            if (axis != 0) narrow(part, 0, piece / ranges, 1);
            narrow(part, axis, piece % ranges * step, step);
            drop_batch_of_one(part);
            transform(part);
          }};
}

std::byte* reserve_scratch(Plan& plan, size_t bytes) {
  if (!plan.scratch || plan.scratch->size() < bytes)
    plan.scratch = std::make_shared<std::vector<std::byte>>(bytes);
  return plan.scratch->data();
}

/// `may_overwrite` says whether the input is ours to destroy.
void add_two_passes(Plan& plan, const Transform& whole, bool may_overwrite,
                    std::vector<Stage>& stages) {
  Transform inner = whole;
  inner.axes.erase(inner.axes.begin());
  Transform outer = whole;
  outer.kind = Kind::ComplexToComplex;
  outer.axes = {1};
  if (whole.kind != Kind::ComplexToReal) {
    outer.in = whole.out;
    stages.insert(stages.end(), {share_along(inner, 1), share_along(outer, 2)});
    return;
  }
  // The real axis must come last.
  if (!may_overwrite) {
    std::vector<int64_t> shape(whole.in.shape.begin() + 1, whole.in.shape.end());
    void* scratch = reserve_scratch(plan, element_count(whole.in) * element_bytes(whole, true));
    inner.in = lay_out(scratch, whole.in.shape[0], shape, dense(shape));
  }
  outer.out = inner.in;
  stages.insert(stages.end(), {share_along(outer, 2), share_along(inner, 1)});
}

}  // namespace

void execute(Plan& plan, void* in, void* out, bool is_forward) {
  const Problem& problem = plan.problem.value();  // NOLINT(bugprone-unchecked-optional-access)
  Transform whole = {problem.kind,
                     problem.is_double,
                     is_forward,
                     lay_out(problem, true, in, in == out),
                     lay_out(problem, false, out, in == out),
                     std::vector<size_t>(problem.sizes.size())};
  std::iota(whole.axes.begin(), whole.axes.end(), 1);
  int64_t input_bytes = span_bytes(whole.in, element_bytes(whole, true));
  check_device_memory(in, input_bytes);
  check_device_memory(out, span_bytes(whole.out, element_bytes(whole, false)));

  std::vector<events::Operand> operands = operands_of(whole);
  std::vector<Stage> stages;
  if (in == out && !lines_coincide(whole)) {
    whole.in.data = reserve_scratch(plan, input_bytes);
    stages.push_back(
        {1, [=, copy = whole.in.data](size_t) { std::memcpy(copy, in, input_bytes); }});
  }
  int64_t bytes_each = element_count(whole.in) / problem.batch * element_bytes(whole, true);
  bool is_large = bytes_each > 2 * (problem.batch < worker_count() ? kLeastPieceBytes : kSlabBytes);
  if (problem.sizes.size() > 1 && is_large) {
    add_two_passes(plan, whole, in == out, stages);
  } else {
    stages.push_back(share_along(whole, 0));
  }
  // The scratch memory lives as long as the work does, in a stream or in a graph.
  if (plan.scratch) stages.push_back({0, [kept = plan.scratch](size_t) {}});
  submit(plan.stream, std::move(stages), std::move(operands));
}

}  // namespace heddle::libs::fft

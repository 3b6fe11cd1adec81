#include "libs/cublas/call.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "libs/cublas/handle.h"
#include "libs/cublas/tiles.h"

namespace heddle::libs::blas {
namespace {

/// Less work than this takes about as long as waking a worker.
constexpr double kLeastSharedCost = 1 << 16;

char letter_at(std::string_view letters, unsigned index) {
  ensure(index < letters.size());
  return letters[index];
}

std::string in_lower_case(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(letter));
  return lower;
}

/// In the general products and in axpy, an operand counts unless the factor before it is zero. The
/// other routines skip parts of their matrices, or only copy.
Use use_of(const Task& task, size_t index) {
  std::string_view stem = std::string_view(task.routine).substr(1);
  if (stem != "gemm" && stem != "gemv" && stem != "axpy") return Use::Unknown;
  while (!std::holds_alternative<Factor>(task.arguments[index])) --index;
  const auto& factor = std::get<Factor>(task.arguments[index]);
  return factor.on_device != nullptr || factor.is_known_zero() ? Use::Unknown : Use::Whole;
}

}  // namespace

char flag(Op op) { return letter_at("NTC", op); }
char flag(Fill fill) { return letter_at("LU", fill); }
char flag(Side side) { return letter_at("LR", side); }
char flag(Diagonal diagonal) { return letter_at("NU", diagonal); }

int to_int(int64_t size) {
  if (!std::in_range<int>(size)) refuse("a dimension or step that needs more than 32 bits");
  return static_cast<int>(size);
}

int64_t useful_workers(double cost) {
  return static_cast<int64_t>(std::clamp<double>(cost / kLeastSharedCost, 1, worker_count()));
}

Call::Call(cublasHandle_t handle, std::string_view name) : name_(in_lower_case(name)) {
  const Settings& settings = BlasHandles::find(handle);
  stream_ = settings.stream;
  has_host_scalars_ = settings.pointer_mode == CUBLAS_POINTER_MODE_HOST;
}

Call::Call(cublasXtHandle_t handle, std::string_view name)
    : name_(in_lower_case(name)), allows_host_memory_(true), must_wait_(true) {
  XtHandles::find(handle);
}

Factor Call::factor(Scalar scalar) const {
  ensure(scalar.address != nullptr);
  if (has_host_scalars_) return {scalar.type, load(scalar.address, scalar.type)};
  check_device_memory(scalar.address, size_of(scalar.type));
  return {.type = scalar.type, .on_device = scalar.address};
}

void Call::check(const Data& data, int64_t count, int64_t batch) {
  check(Vector{data, 1, count}, batch);
}

void Call::check(const Matrix& matrix, int64_t batch, Use use) {
  check_span(matrix.data, matrix.span(), batch);
  if (!is_observed()) return;
  note_operand(matrix.data, {{matrix.rows.value, 1}, {matrix.columns.value, matrix.leading}}, batch,
               use);
}

void Call::check(const Vector& vector, int64_t batch, Use use) {
  check_span(vector.data, vector.span(), batch);
  if (!is_observed()) return;
  note_operand(vector.data, {{vector.size.value, std::abs(vector.step)}}, batch, use);
}

void Call::note_operand(const Data& data, std::vector<Axis> axes, int64_t batch, Use use) {
  axes.push_back({batch, data.batch_stride});
  if (data.is_list || allows_host_memory_ || std::ranges::count(axes, 0, &Axis::length) != 0)
    return;
  int64_t bytes = size_of(data.type);
  for (Axis& axis : axes) axis.step = axis.length == 1 ? 0 : axis.step * bytes;
  if (std::optional<events::Region> region = region_of(data.address, bytes, std::move(axes)))
    operands_.push_back({*region, data.is_output, use == Use::Whole});
}

void Call::check_span(const Data& data, int64_t count, int64_t batch) const {
  if (count == 0 || batch == 0) return;
  ensure(data.address != nullptr);
  if (allows_host_memory_) return;
  if (data.is_list) return check_device_memory(data.address, multiply_add(batch, sizeof(void*)));
  int64_t bytes = multiply_add(count, size_of(data.type));
  int64_t last = multiply_add(multiply_add(batch - 1, data.batch_stride), size_of(data.type));
  // Programs stride from one allocation to another, which is safe if nothing lies between.
  if (batch == 2) {
    check_device_memory(data.address, bytes);
    return check_device_memory(data.address + last, bytes);
  }
  check_device_memory(data.address + std::min<int64_t>(last, 0),
                      multiply_add(last, last < 0 ? -1 : 1, bytes));
}

void Call::check_result(const Data& result, int64_t count) {
  ensure(result.address != nullptr);
  must_wait_ = has_host_scalars_;
  if (!has_host_scalars_) check(result, count);
}

void Call::add(Task task) {
  ensure(task.batch >= 0);
  std::vector<std::pair<Data, int64_t>> arrays;
  for (const Argument& argument : task.arguments) {
    std::visit(
        [&]<class Kind>(const Kind& operand) {
          if constexpr (std::is_same_v<Kind, Size>) {
            ensure(operand.value >= 0);
            if (operand.axis == Size::kWhole) to_int(operand.value);
          }
          if constexpr (std::is_same_v<Kind, Matrix>) to_int(operand.leading);
          if constexpr (std::is_same_v<Kind, Vector>) to_int(operand.step);
          if constexpr (requires { operand.span(); })
            arrays.emplace_back(operand.data, operand.span());
        },
        argument);
  }
  auto is_empty_output = [](const auto& array) {
    return array.first.is_output && array.second == 0;
  };
  if (task.batch == 0 || std::ranges::any_of(arrays, is_empty_output)) return;
  for (size_t i = 0; i < task.arguments.size(); ++i) {
    const Argument& argument = task.arguments[i];
    if (const auto* matrix = std::get_if<Matrix>(&argument))
      check(*matrix, task.batch, use_of(task, i));
    if (const auto* vector = std::get_if<Vector>(&argument))
      check(*vector, task.batch, use_of(task, i));
    if (const auto* packed = std::get_if<Packed>(&argument))
      check(packed->data, packed->span(), task.batch);
  }
  add(cut_into_tiles(std::move(task)));
}

void Call::add_ranges(int64_t count, double cost, std::function<void(int64_t, int64_t)> run) {
  if (count == 0) return;
  int64_t workers = useful_workers(cost * static_cast<double>(count));
  int64_t step = divide_up(count, workers == 1 ? 1 : 4 * workers);
  add(Stage{static_cast<size_t>(divide_up(count, step)), [=, run = std::move(run)](size_t piece) {
              auto first = static_cast<int64_t>(piece) * step;
              run(first, std::min(count, first + step));
            }});
}

void Call::finish() {
  if (stages_.empty()) return;
  submit(stream_, std::move(stages_), std::move(operands_));
  if (must_wait_) synchronize(stream_);
}

}  // namespace heddle::libs::blas

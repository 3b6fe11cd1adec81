// One call of a computing function. It checks the operands, gathers stages of work, and queues them
// only at the end, so a call that fails has written nothing.
#pragma once

#include <cublasXt.h>

#include <string>
#include <variant>
#include <vector>

#include "libs/common/device.h"
#include "libs/common/entry.h"
#include "libs/cublas/openblas.h"
#include "libs/cublas/operands.h"

namespace heddle::libs::blas {

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Side = cublasSideMode_t;
using Diagonal = cublasDiagType_t;

// BLAS's letter for each. They end the call if there is none.
char flag(Op op);
char flag(Fill fill);
char flag(Side side);
char flag(Diagonal diagonal);

/// Ends the call unless OpenBLAS's int can hold the size.
int to_int(int64_t size);

/// The matrix that becomes `rows` by `columns` under `op`.
inline Matrix before(Op op, Data data, int64_t leading, Size rows, Size columns) {
  return op == CUBLAS_OP_N ? Matrix{data, leading, rows, columns}
                           : Matrix{data, leading, columns, rows};
}

/// A BLAS routine's arguments, in its order.
using Argument = std::variant<char, Size, Factor, Matrix, Vector, Packed>;

/// Whether the call computes with all that it finds in an operand, which must then be defined.
enum class Use : uint8_t { Unknown, Whole };

/// A routine and how to run it.
struct Task {
  std::string routine;
  std::vector<Argument> arguments;
  /// For one member of the batch, in the time that it takes to stream one element.
  double cost = 0;
  int64_t batch = 1;
};

class Call {
 public:
  /// `name` is like "Sgemm".
  Call(cublasHandle_t handle, std::string_view name);
  Call(cublasXtHandle_t handle, std::string_view name);

  /// In lower case, which for a plain function is BLAS's name.
  const std::string& name() const { return name_; }
  bool is_hermitian() const { return name_.compare(1, 2, "he") == 0; }
  bool has_host_scalars() const { return has_host_scalars_; }

  Factor factor(Scalar scalar) const;

  /// Checks that each array of the batch has its elements, as far as that can be known yet.
  void check(const Data& data, int64_t count, int64_t batch = 1);
  void check(const Matrix& matrix, int64_t batch = 1, Use use = Use::Unknown);
  void check(const Vector& vector, int64_t batch = 1, Use use = Use::Unknown);

  /// Checks where a result goes. If that is the host, the call will wait for its work.
  void check_result(const Data& result, int64_t count = 1);

  /// Checks the task's arguments, and shares it among the workers along the axes of its sizes.
  /// Operands that BLAS cannot compute in are converted, a tile at a time.
  void add(Task task);

  /// Runs the routine that the function is named after.
  void add_namesake(std::vector<Argument> arguments, double cost = 0) {
    add({name_, std::move(arguments), cost});
  }

  /// Shares `run(first, end)` over `count` items that each have this cost.
  void add_ranges(int64_t count, double cost, std::function<void(int64_t, int64_t)> run);

  void add(Stage stage) { stages_.push_back(std::move(stage)); }

  void finish();

 private:
  void check_span(const Data& data, int64_t count, int64_t batch) const;
  /// Steps count elements.
  void note_operand(const Data& data, std::vector<Axis> axes, int64_t batch, Use use);

  std::string name_;
  CUstream stream_ = nullptr;
  bool has_host_scalars_ = true;
  bool allows_host_memory_ = false;
  bool must_wait_ = false;
  std::vector<Stage> stages_;
  std::vector<events::Operand> operands_;
};

/// How many workers are worth waking for work of this cost.
int64_t useful_workers(double cost);

/// The cost of so many multiplications in a product of matrices, which runs from registers.
inline double product_cost(double m, double n, double k) { return m * n * (k / 16 + 1); }

}  // namespace heddle::libs::blas

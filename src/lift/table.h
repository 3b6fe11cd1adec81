// The instruction table. A row is one form of an instruction, in a notation close to the manual's:
//
//   {"add{.$rnd}{.ftz}{.sat}.T d, a, b", "f32", lift_add}
//
// Modifiers, which an instruction may give in any order:
//   .lo|hi       one of these             {.ftz}   optional
//   .$rnd        a named list of them (see pattern.cpp)
//   .T.U         types, in order; the row's next column lists each one's choices, split by `;`
//   ...          anything
//
// Operands:
//   a            has the first type       a:U, a:u32, a:2T   has that type, or twice its width
//   [a]          an address               {a}      a vector
//   a*           a vector or a scalar     a?       optional
//   d|p          may come with a predicate
//   a+           its register may be wider than the type
//   a#           must be a constant       a.sel    may have a selector, such as `.b0`
//   ...          anything
#pragma once

#include <span>
#include <string_view>
#include <type_traits>

namespace heddle::lift {

class Expr;
class Operation;

/// A function that emits an instruction's meaning. If it returns a value, the first operand gets
/// it.
struct Semantics {
  constexpr Semantics() = default;

  template <std::invocable<const Operation&> Function>
  constexpr Semantics(Function function) {
    if constexpr (std::is_void_v<std::invoke_result_t<Function, const Operation&>>) {
      perform = function;
    } else {
      compute = function;
    }
  }

  Expr (*compute)(const Operation&) = nullptr;
  void (*perform)(const Operation&) = nullptr;
};

/// How far a result may be from the exact one: the larger of the two bounds.
struct Tolerance {
  double ulps = 0;
  double absolute = 0;
  /// The bounds hold for operands up to this magnitude. Zero means all.
  double domain = 0;
};

struct Form {
  std::string_view syntax;
  std::string_view types;
  Semantics lift;
  Tolerance tolerance = {};
  /// Names the feature, if Heddle refuses this form.
  std::string_view refusal;
};

constexpr Form refuse(std::string_view syntax, std::string_view feature) {
  return {.syntax = syntax, .refusal = feature};
}

struct Family {
  std::string_view name;
  std::span<const Form> forms;
  /// Its results depend on the operands and the carry flag alone.
  bool is_pure = false;
};

/// Each is defined in the file of its name, under instructions/.
namespace families {
extern const Family kInteger, kLogic, kFloat, kApproximate, kCompare, kConvert, kVideo, kMemory,
    kAtomic, kAsync, kControl, kSynchronize, kMatrix, kTexture, kSurface, kUnsupported;
}

/// An instruction has the first form that it matches.
std::span<const Family* const> instruction_table();

}  // namespace heddle::lift

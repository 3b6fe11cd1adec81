// Warp-wide matrix instructions.
#include "lift/table.h"

namespace heddle::lift {
namespace {

constexpr Form kForms[] = {refuse("mma...", "mma"), refuse("wmma...", "wmma"),
                           refuse("ldmatrix...", "ldmatrix")};

}  // namespace

constinit const Family families::kMatrix = {"Matrices", kForms};

}  // namespace heddle::lift

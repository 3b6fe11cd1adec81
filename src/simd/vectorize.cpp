#include "simd/vectorize.h"

namespace heddle::simd {

std::variant<Vectorized, Refused> vectorize(llvm::Function& /*kernel*/, const Options& /*options*/,
                                            ir::PassRunner& /*run*/) {
  return Refused{"the vectoriser has no passes yet"};
}

}  // namespace heddle::simd

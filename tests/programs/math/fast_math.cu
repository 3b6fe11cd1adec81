// nvcc: --use_fast_math
// Fast math swaps in the intrinsics and flushes subnormal floats. Exact functions stay exact.
#include "check.h"

__global__ void compare(float step, float subnormal) {
  const float x = step * (threadIdx.x + 1);
  DEVICE_CHECK(sinf(x) == __sinf(x) && std::cos(x) == __cosf(x) && tanf(x) == __tanf(x));
  DEVICE_CHECK(expf(x) == __expf(x) && exp10f(x) == __exp10f(x) && tanhf(x) == __tanhf(x));
  DEVICE_CHECK(logf(x) == __logf(x) && log2f(x) == __log2f(x) && log10f(x) == __log10f(x));
  DEVICE_CHECK(powf(x, x) == __powf(x, x) && fdividef(3, x) == __fdividef(3, x));
  float sine, cosine;
  sincosf(x, &sine, &cosine);
  DEVICE_CHECK(sine == __sinf(x) && cosine == __cosf(x));

  DEVICE_CHECK(__float_as_int(__fmul_rn(subnormal, 1e30f)) == 0);
  DEVICE_CHECK(__float_as_int(__fmaf_ieee_rn(subnormal, 1e30f, 0)) != 0);

  const int divisor = threadIdx.x + 3;
  DEVICE_CHECK(fmodf(divisor * 41233, divisor) == 0 &&
               fmodf(7654321, divisor) == 7654321 % divisor);
  DEVICE_CHECK(fabs(exp(log(double(x))) / x - 1) < 1e-15);
}

int main() {
  compare<<<1, 256>>>(0.0173f, 1e-40f);
  CHECK_KERNELS();
}

; OPTIONS: --pass=lower-arithmetic

declare <32 x float> @heddle.reciprocal_root.v32f32(<32 x float>)

; A gang that is two registers wide takes two estimates, and divides only on a cold path.
; CHECK-LABEL: define <32 x float> @root
; CHECK-COUNT-2: call <16 x float> @llvm.{{.*}}rsqrt
; CHECK-NOT: fdiv
; CHECK: br i1
; CHECK-NOT: @heddle
; CHECK: ret <32 x float>
define <32 x float> @root(ptr %context, <32 x float> %x) {
  %y = call <32 x float> @heddle.reciprocal_root.v32f32(<32 x float> %x)
  ret <32 x float> %y
}

; CHECK-LABEL: define float @flush
; CHECK-NEXT: ret float -0.0
define float @flush(ptr %context) {
  %y = call float @heddle.flush_subnormal(float 0xB800000000000000)
  ret float %y
}

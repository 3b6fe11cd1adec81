; OPTIONS: --after=widen
; Each lane names its own team, so only a run can tell whether the two shuffles should pair up.

; CHECK-LABEL: define internal void @kernel.region0
; CHECK: @llvm.vector.reduce.or.v32i32
; CHECK: store i32 %{{[0-9]+}}, ptr %missed
; CHECK: late:
; CHECK: call void @heddle.trap(
define void @kernel(ptr %context) {
entry:
  %lane = call i32 @heddle.lane_index()
  %first = and i32 %lane, 30
  %team = shl i32 3, %first
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %early, label %late
early:
  call i32 @heddle.shuffle(i32 %team, i32 %lane, i32 %first)
  br label %late
late:
  call i32 @heddle.shuffle(i32 %team, i32 %lane, i32 %first)
  ret void
}

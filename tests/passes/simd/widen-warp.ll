; OPTIONS: --after=widen
; Warp operations force 32 lanes, and stay in registers.

; CHECK-LABEL: define internal void @kernel.region0
define void @kernel(ptr %context) {
  %lane = call i32 @heddle.lane_index()
  %data = call ptr @heddle.module_data()
  %wide = zext i32 %lane to i64
  %place = getelementptr i32, ptr %data, i64 %wide
  %value = load i32, ptr %place
  %partner = xor i32 %lane, 1
; CHECK: shufflevector <32 x i32> %{{.*}}, <32 x i32> poison, <32 x i32> <i32 1, i32 0, i32 3, i32 2,
  %swapped = call i32 @heddle.shuffle(i32 -1, i32 %value, i32 %partner)
  %larger = icmp ugt i32 %swapped, %value
; CHECK: bitcast <32 x i1> {{.*}} to i32
  %votes = call i32 @heddle.ballot(i32 -1, i1 %larger)
; CHECK: store i32 %{{.*}}, ptr %data
  store i32 %votes, ptr %data
  ret void
}
; CHECK: @kernel at width 32

; OPTIONS: --pass=vectorize

; CHECK: @both_arms refused: warp operations may pair up across the arms of a divergent branch
define void @both_arms(ptr %context) {
entry:
  %lane = call i32 @heddle.lane_index()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %left, label %right
left:
  call void @heddle.warp_sync(i32 -1)
  ret void
right:
  call void @heddle.warp_sync(i32 -1)
  ret void
}

; CHECK: @separate_teams at width 32
define void @separate_teams(ptr %context) {
entry:
  %lane = call i32 @heddle.lane_index()
  %low = icmp ult i32 %lane, 16
  br i1 %low, label %left, label %right
left:
  call void @heddle.warp_sync(i32 65535)
  ret void
right:
  call void @heddle.warp_sync(i32 -65536)
  ret void
}

; CHECK: @recursive refused: descend cannot be inlined, and synchronizes with other threads
define void @recursive(ptr %context) {
  call void @descend(ptr %context)
  ret void
}

define internal void @descend(ptr %context) {
  call void @heddle.barrier()
  call void @descend(ptr %context)
  ret void
}

; CHECK: @staggered refused: a __syncwarp that some lanes skip may pair up with a later one
define void @staggered(ptr %context) {
entry:
  %lane = call i32 @heddle.lane_index()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %early, label %late
early:
  call void @heddle.warp_sync(i32 -1)
  br label %late
late:
  call void @heddle.warp_sync(i32 -1)
  ret void
}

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

; The lanes that have left the loop cannot reach the second shuffle before the others.
; CHECK: @barrier_between at width 32
define void @barrier_between(ptr %context) {
entry:
  %lane = call i32 @heddle.lane_index()
  %rounds = lshr i32 %lane, 4
  br label %head
head:
  %round = phi i32 [ 0, %entry ], [ %next, %body ]
  %is_done = icmp ugt i32 %round, %rounds
  br i1 %is_done, label %after, label %body
body:
  %first = call i32 @heddle.shuffle(i32 -1, i32 %lane, i32 0)
  %next = add i32 %round, 1
  br label %head
after:
  call void @heddle.barrier()
  %second = call i32 @heddle.shuffle(i32 -1, i32 %lane, i32 0)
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

; OPTIONS: --pass=shapes

; CHECK-LABEL: @joins
define void @joins(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %block = call i32 @heddle.block_index(i32 0)
  %odd_thread = trunc i32 %x to i1
  %odd_block = trunc i32 %block to i1
; CHECK: divergent branch
  br i1 %odd_thread, label %some, label %outer
; CHECK: some: some lanes
some:
  br i1 %odd_block, label %left, label %inner
left:
  br label %inner
inner:
; CHECK: %of_uniform_branch: uniform
  %of_uniform_branch = phi i32 [ 1, %some ], [ 2, %left ]
  br label %outer
; CHECK: outer:{{$}}
outer:
; CHECK: %of_divergent_branch: varying
  %of_divergent_branch = phi i32 [ 0, %entry ], [ %of_uniform_branch, %inner ]
  ret void
}

; CHECK-LABEL: @loop
define void @loop(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  br label %loop
loop:
; CHECK: %i: uniform
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %x
  br i1 %again, label %loop, label %exit
exit:
; CHECK: %last: varying
  %last = phi i32 [ %i, %loop ]
  ret void
}

; No lane survives a trap, so a failed assertion leaves the loop uniform.
; CHECK-LABEL: @assertion
define void @assertion(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %holds ]
  %bad = icmp eq i32 %i, %x
  br i1 %bad, label %fails, label %holds
fails:
  call void @heddle.trap(i32 0)
  unreachable
; CHECK: holds:{{$}}
holds:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 9
  br i1 %again, label %loop, label %exit
exit:
; CHECK: %last: uniform
  %last = phi i32 [ %i, %holds ]
  ret void
}

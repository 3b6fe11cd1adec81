; OPTIONS: --pass=shapes --width=32 --block=128,1,1

define void @kernel(ptr %context) {
  %x = call i32 @heddle.thread_index(i32 0)
  %block = call i32 @heddle.block_index(i32 0)
  %parameters = call ptr @heddle.parameters()
; CHECK: %n: uniform
  %n = load i32, ptr %parameters
  %first = shl i32 %block, 7
; CHECK: %i: strided(1)
  %i = or disjoint i32 %first, %x
; CHECK: %reversed: strided(-1)
  %reversed = sub i32 %n, %i
; CHECK: %triple: strided(3)
  %triple = mul i32 %i, 3
; CHECK: %scaled: varying
  %scaled = mul i32 %i, %n

; A gang starts at a multiple of 32, so it never straddles one.
; CHECK: %warp: uniform
  %warp = lshr i32 %i, 5
; CHECK: %half_warp: varying
  %half_warp = lshr i32 %i, 4
; CHECK: %lane: strided(1)
  %lane = and i32 %i, 31
; CHECK: %first_two_warps: uniform
  %first_two_warps = icmp ult i32 %x, 64
; CHECK: %first_48: varying
  %first_48 = icmp ult i32 %x, 48
; CHECK: %wide: strided(1)
  %wide = zext i32 %i to i64

; With an unknown offset, it might.
  %shifted = add i32 %i, %n
; CHECK: %shifted_warp: varying
  %shifted_warp = lshr i32 %shifted, 5
; CHECK: %shifted_wide: varying
  %shifted_wide = zext i32 %shifted to i64
  ret void
}

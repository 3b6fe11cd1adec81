; OPTIONS: --pass=shapes --width=32 --block=16,16,1
; A gang is two rows of a 16x16 block.

define void @kernel(ptr %context) {
  %x = call i32 @heddle.thread_index(i32 0)
  %y = call i32 @heddle.thread_index(i32 1)
  %parameters = call ptr @heddle.parameters()
  %pitch = load i32, ptr %parameters
; CHECK: %line: strided(0)
  %line = mul i32 %y, %pitch
; CHECK: %element: strided(1)
  %element = add i32 %line, %x
  %column = mul i32 %x, %pitch
; CHECK: %transposed: varying
  %transposed = add i32 %column, %y
  ret void
}

; OPTIONS: --pass=spread-masks

; CHECK-LABEL: define void @kernel
; CHECK: phi <16 x i32> [ splat (i32 -1), %entry ]
; CHECK-NOT: phi <16 x i1>
; CHECK: and <16 x i32>
; The test for any lane looks at one register.
; CHECK: or <8 x i32>
; CHECK: bitcast <8 x i1> %{{[0-9]+}} to i8
define void @kernel(ptr %context) {
entry:
  br label %loop
loop:
  %active = phi <16 x i1> [ splat (i1 true), %entry ], [ %staying, %loop ]
  %values = load volatile <16 x float>, ptr %context
  %small = fcmp olt <16 x float> %values, splat (float 4.0)
  %staying = select <16 x i1> %active, <16 x i1> %small, <16 x i1> zeroinitializer
  %bits = bitcast <16 x i1> %staying to i16
  %again = icmp ne i16 %bits, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

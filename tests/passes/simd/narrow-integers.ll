; OPTIONS: --after=narrow-integers

; CHECK-LABEL: define void @kernel.
; CHECK: add i16
; CHECK: @llvm.umax.i8(i8 %a, i8 %b)
; CHECK: add i16
; CHECK: zext i16 %{{[0-9]+}} to i32
; The 16-bit term could overflow the narrow sum.
; CHECK: add i32 %{{[0-9]+}}, %wide_c
define void @kernel(ptr %context) {
  %data = call ptr @heddle.module_data()
  %a = load volatile i8, ptr %data
  %b = load volatile i8, ptr %data
  %c = load volatile i16, ptr %data
  %wide_a = zext i8 %a to i32
  %wide_b = zext i8 %b to i32
  %wide_c = zext i16 %c to i32
  %difference = sub i32 %wide_a, %wide_b
  %distance = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  %one = add i32 %wide_c, %distance
  %two = add i32 %one, %wide_a
  %three = add i32 %two, %wide_b
  store i32 %three, ptr %data
  ret void
}

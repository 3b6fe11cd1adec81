; OPTIONS: --after=widen --cautious
; Without the launch's promises, inactive lanes read nothing and an index may wrap.

; CHECK-LABEL: define internal void @kernel.region0
define void @kernel(ptr %context) {
entry:
  %x = call i32 @heddle.thread_index(i32 0)
  %data = call ptr @heddle.module_data()
  %n = load i32, ptr %data
  %inside = icmp ult i32 %x, %n
  br i1 %inside, label %work, label %done
work:
; CHECK: @llvm.masked.load.v8i32
  %aligned = zext i32 %x to i64
  %source = getelementptr i32, ptr %data, i64 %aligned
  %value = load i32, ptr %source
; CHECK-NOT: masked.store
; CHECK: lanes{{[0-9]*}}:
; CHECK: store i32
  %i = add i32 %x, %n
  %unaligned = zext i32 %i to i64
  %target = getelementptr i32, ptr %data, i64 %unaligned
  store i32 %value, ptr %target
  br label %done
done:
  ret void
}

; RUN: wyrm opt -S -passes=byte-offsets %s | FileCheck %s

%record = type { i8, double, [4 x i16] }

@records = global [2 x %record] zeroinitializer
; CHECK: @last = global [1 x ptr] [ptr getelementptr inbounds (i8, ptr @records, i64 46)]
@last = global [1 x ptr] [ptr getelementptr inbounds (%record, ptr @records, i64 1, i32 2, i64 3)]
; CHECK: @slot = global ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @records, i64 8)
@slot = global ptr getelementptr inbounds inrange(-8, 8) (%record, ptr @records, i64 0, i32 1)

; CHECK-LABEL: define i32 @main(
; CHECK-NEXT:    store i16 7, ptr getelementptr (i8, ptr @records, i64 46)
; CHECK:         %first = getelementptr inbounds i8, ptr %p, i64 -6
; CHECK-NEXT:    %again = getelementptr inbounds nuw i8, ptr %first, i64 6
define i32 @main() {
  store i16 7, ptr getelementptr ([2 x %record], ptr @records, i64 0, i64 1, i32 2, i64 3)
  %p = load ptr, ptr @last
  %first = getelementptr inbounds i16, ptr %p, i32 -3
  %again = getelementptr inbounds nuw [4 x i16], ptr %first, i64 0, i64 3
  %value = load i16, ptr %again
  %wrong = icmp ne i16 %value, 7
  %r = zext i1 %wrong to i32
  ret i32 %r
}

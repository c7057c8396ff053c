; The body of a parallel loop, outlined by a front end. Its captured pointers arrive in a struct:
;
;   parallel for i in 0..<1024 {
;     p = in[i] * factor
;     out[i] = in[i] < 0 ? ((p + bias) * p + bias) * p : p
;   }
;
; The language checks each pointer for null. docs/heaps-and-attributes.md is the guide.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%Captures = type { ptr, ptr, ptr, ptr }

declare void @abort() noreturn nounwind

define void @body(ptr %captures, i64 %begin, i64 %end) noinline {
entry:
  %in.slot = getelementptr inbounds %Captures, ptr %captures, i64 0, i32 1
  %factor.slot = getelementptr inbounds %Captures, ptr %captures, i64 0, i32 2
  %bias.slot = getelementptr inbounds %Captures, ptr %captures, i64 0, i32 3
  %out = load noalias nonnull noundef align 4 ptr, ptr %captures
  %in = load nonnull noundef align 4 ptr, ptr %in.slot
  %factor = load nonnull align 4 dereferenceable(4) ptr, ptr %factor.slot
  %bias = load nonnull align 4 dereferenceable(4) ptr, ptr %bias.slot
  br label %test
test:
  %i = phi i64 [ %begin, %entry ], [ %i.next, %write ]
  %more = icmp slt i64 %i, %end
  br i1 %more, label %check, label %done
check:
  %in.isNull = icmp eq ptr %in, null
  %out.isNull = icmp eq ptr %out, null
  %isNull = or i1 %in.isNull, %out.isNull
  br i1 %isNull, label %fail, label %read
read:
  %source = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %source
  %k = load i32, ptr %factor
  %product = mul i32 %x, %k
  %isLow = icmp slt i32 %x, 0
  br i1 %isLow, label %low, label %write
low:
  %b = load i32, ptr %bias
  %linear = add i32 %product, %b
  %scaled = mul i32 %linear, %product
  %quadratic = add i32 %scaled, %b
  %cubic = mul i32 %quadratic, %product
  br label %write
write:
  %y = phi i32 [ %cubic, %low ], [ %product, %read ]
  %target = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %target
  %i.next = add nsw i64 %i, 1
  br label %test
fail:
  call void @abort()
  unreachable
done:
  ret void
}

@inputs = global [1024 x i32] zeroinitializer
@outputs = global [1024 x i32] zeroinitializer
@three = global i32 3
@seven = global i32 7
@closure = global %Captures { ptr @outputs, ptr @inputs, ptr @three, ptr @seven }

; Returns 0 if the last two results are right.
define i32 @main() {
  store i32 -5, ptr getelementptr (i32, ptr @inputs, i64 1022)
  store i32 11, ptr getelementptr (i32, ptr @inputs, i64 1023)
  call void @body(ptr @closure, i64 0, i64 1024)
  %a = load i32, ptr getelementptr (i32, ptr @outputs, i64 1022)
  %b = load i32, ptr getelementptr (i32, ptr @outputs, i64 1023)
  %sum = add i32 %a, %b
  %status = sub i32 %sum, -1872
  ret i32 %status
}

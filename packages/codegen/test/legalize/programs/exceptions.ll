; Landing pads with and without phis, selectors, cleanups and resume.
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define i128 @throw_at(i32 %n, i32 %at) {
  %now = icmp eq i32 %n, %at
  br i1 %now, label %throw, label %end
throw:
  %e = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %n, ptr %e
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
end:
  ret i128 -5
}

define void @cleans(i32 %n) personality ptr @__gxx_personality_v0 {
first:
  %a = invoke i128 @throw_at(i32 %n, i32 1) to label %second unwind label %pad
second:
  invoke void @llvm.donothing() to label %third unwind label %unused
third:
  %b = invoke i128 @throw_at(i32 %n, i32 2) to label %end unwind label %pad
end:
  %r = phi i128 [%b, %third]
  call void (...) @show(i128 %r)
  ret void
unused:
  %u = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %u
pad:
  %stage = phi i128 [10, %first], [%a, %third]
  %half = phi double [0.5, %first], [1.5, %third]
  %e = landingpad {ptr, i32} cleanup
  call void (...) @show(i128 %stage)
  call void (...) @show(double %half)
  resume {ptr, i32} %e
}

define void @catches(i32 %n) personality ptr @__gxx_personality_v0 {
  invoke void @cleans(i32 %n) to label %end unwind label %pad
pad:
  %e = landingpad {ptr, i32} catch ptr @_ZTIl catch ptr @_ZTIi filter [0 x ptr] zeroinitializer
  %selector = extractvalue {ptr, i32} %e, 1
  %int = call i32 @llvm.eh.typeid.for(ptr @_ZTIi)
  %long = call i32 @llvm.eh.typeid.for(ptr @_ZTIl)
  %is.int = icmp eq i32 %selector, %int
  %is.long = icmp eq i32 %selector, %long
  call void (...) @show(i1 %is.int)
  call void (...) @show(i1 %is.long)
  %exception = extractvalue {ptr, i32} %e, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i32, ptr %object
  call void (...) @show(i32 %value)
  call void @__cxa_end_catch()
  br label %end
end:
  ret void
}

define void @test() {
  call void @catches(i32 0)
  call void @catches(i32 1)
  call void @catches(i32 2)
  ret void
}

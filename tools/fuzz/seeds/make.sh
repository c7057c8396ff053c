#!/bin/sh
# Makes the containers and the LLVM 14 bitcode in this folder from sample.c.
set -eu
cd "$(dirname "$0")"
embed() { clang-22 -c -O1 -fembed-bitcode=bitcode -fno-ident -ffile-compilation-dir=. --target="$1" sample.c -o "$2"; }
embed x86_64-linux-gnu elf64.o
embed powerpc-linux-gnu elf32-big-endian.o
embed arm64-apple-macos mach-o.o
embed x86_64-windows-msvc coff.obj
embed wasm32 wasm.o
clang-14 -c -O1 -g -fdebug-compilation-dir=. -flto=thin sample.c -o llvm14.bc
clang-14 -c -emit-llvm --target=x86_64-apple-macos sample.c -o darwin-wrapper.bc
clang-22 -c -O1 -emit-llvm sample.c -o a-member-with-a-long-name.bc
llvm-cat-22 -b llvm14.bc a-member-with-a-long-name.bc -o two-modules.bc
for format in gnu bsd; do
  rm -f "$format.a"
  llvm-ar-22 rcD --format="$format" "$format.a" a-member-with-a-long-name.bc elf64.o
done
rm a-member-with-a-long-name.bc

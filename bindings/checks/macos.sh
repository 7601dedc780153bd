need_any_platform
need_zig
debian llvm-config llvm
install program . 'parlour-[0-9]*-macos-universal.tar.gz' macos macos-universal
install c . 'parlour-c-*-macos-universal.tar.gz' macos macos-universal
PATH=$PATH:$(llvm-config --bindir)
for file in parlour lib/*; do [ "$(llvm-lipo -archs "$file" | xargs -n1 | sort | xargs)" = "arm64 x86_64" ]; done
for file in parlour lib/*.dylib; do
  # Apple's ARM processors run nothing that is unsigned, and a library must not name the folder that it was built in.
  llvm-objdump --macho --private-headers --arch=arm64 "$file" >commands
  grep -q LC_CODE_SIGNATURE commands
  llvm-otool -L "$file" >linked
  if grep $'^\t' linked | grep -vE '^\s(/usr/lib/|/System/|@rpath/)'; then exit 1; fi
done
llvm-nm --extern-only --defined-only --arch arm64 lib/*.dylib >exported
for function in $(grep -o 'parlour_[a-z_]*(' include/parlour.h | tr -d '('); do grep -q " _$function$" exported; done
echo "linked, and not run: macOS for ARM and Intel"
exit

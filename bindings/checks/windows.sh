need_any_platform
need_wine
folder="Zoë's game 世界"
install program "$folder" 'parlour-[0-9]*-windows-x86_64.zip' windows windows-x86_64
install c "$folder" 'parlour-c-*-windows-x86_64.zip' windows windows-x86_64
mv faulty ferry expected native.save "$folder"
cd "$folder"

# Only libraries that every Windows has.
x86_64-w64-mingw32-objdump -p parlour.exe lib/parlour_c.dll | sed -n 's/.*DLL Name: //p' >imported
if grep -iE '^(lib|vcruntime|msvcp)' imported; then exit 1; fi

flags=(-Wall -Wextra -Werror -Iinclude)
x86_64-w64-mingw32-gcc "${flags[@]}" "$here/c/tests/test.c" lib/libparlour_c.a -lntdll -lws2_32 -luserenv -l:libwinpthread.a -o test.exe
x86_64-w64-mingw32-gcc "${flags[@]}" sample.c lib/libparlour_c.dll.a -o lib/sample.exe
tested wine test.exe
[ "$(wine lib/sample.exe | tail -1 | tr -d '\r')" = "$hash" ]

sed -i 's/$/\r/' ferry/*.* ferry/cast/*
path=$(winepath --windows "$PWD/ferry" | tr -d '\r')
[ "$(wine parlour.exe run "$path\\" --json | hash_in)" = "$("$parlour" run "$here/ferry" --json | hash_in)" ]
python3 "$here/checks/console.py" wine parlour.exe

CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine test_for x86_64-pc-windows-gnu
wine parlour.exe run village --steps 200 --seed 1 --save 'saves\one.save' --json | hash_in >story
cmp native.save saves/one.save

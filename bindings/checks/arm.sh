need_any_platform
need_zig
need_qemu
folder="Zoë's game 世界"
install program "$folder" 'parlour-[0-9]*-linux-arm64.tar.gz' arm linux-arm64
install c "$folder" 'parlour-c-*-linux-arm64.tar.gz' arm linux-arm64
mv faulty expected native.save "$folder"
cd "$folder"

flags=(-Wall -Wextra -Werror -Iinclude)
aarch64-linux-gnu-gcc "${flags[@]}" "$here/c/tests/test.c" lib/libparlour_c.a -lm -o test
aarch64-linux-gnu-gcc "${flags[@]}" sample.c -Llib -lparlour_c -Wl,-rpath,'$ORIGIN/lib' -o sample
tested qemu-aarch64 ./test
[ "$(qemu-aarch64 ./sample | tail -1)" = "$hash" ]
python3 "$here/checks/console.py" qemu-aarch64 ./parlour

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_{LINKER=aarch64-linux-gnu-gcc,RUNNER=qemu-aarch64}
PARLOUR_RUNNER=qemu-aarch64 test_for aarch64-unknown-linux-gnu
qemu-aarch64 ./parlour run village --steps 200 --seed 1 --save own.save --json | hash_in >story
cmp native.save own.save

debian valgrind valgrind
debian g++ g++
install c parlour 'parlour-c-*-linux-x86_64.tar.gz'
flags=(-Wall -Wextra -Werror -Iparlour/include)
gcc "${flags[@]}" "$here/c/tests/test.c" parlour/lib/libparlour_c.a -lm -o test
gcc "${flags[@]}" -std=c99 -pedantic parlour/sample.c -Lparlour/lib -lparlour_c -Wl,-rpath,"$work/parlour/lib" -o sample
g++ "${flags[@]}" -x c++ parlour/sample.c -Lparlour/lib -lparlour_c -o sample++
watched=(valgrind --quiet --error-exitcode=1 --leak-check=full --suppressions="$here/c/valgrind.supp")
# A release has no names for its functions, and the false alarms are suppressed by name.
[ -z "${PARLOUR_RELEASE:-}" ] || watched+=(--undef-value-errors=no)
tested "${watched[@]}" ./test
"${watched[@]}" ./sample >story
timed=(./test time)

install python package loose
python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check "$(echo package/parlour-*-abi3-*linux*"$(uname -m)".whl)[dask]" pandas polars
ls venv/lib/*/site-packages/parlour-*.dist-info/licenses/LICENSE-{APACHE,MIT,THIRD-PARTY} >/dev/null
grep -q '^# Parlour' venv/lib/*/site-packages/parlour-*.dist-info/METADATA
cmp "$here/../LICENSE-APACHE" "$here/python/LICENSE-APACHE"
cmp "$here/../LICENSE-MIT" "$here/python/LICENSE-MIT"
tested venv/bin/python "$here/python/tests/test_world.py"
PARLOUR=$parlour venv/bin/python "$here/python/tests/test_sweep.py" >&2
[ "$timing" != --time ] || venv/bin/python "$here/python/bench/cores.py" "$parlour"
venv/bin/python "$here/python/sample/village.py" >story
timed=(venv/bin/python -c 'import parlour, timeit
print(*(1000 * timeit.timeit(getattr(parlour.World("village"), name), number=1000) for name in ("step", "tick")))')

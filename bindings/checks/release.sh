# Makes a release for every platform, unless PARLOUR_RELEASE names one, and runs each check that can install from it.
[ -n "${PARLOUR_RELEASE:-}" ] || PARLOUR_RELEASE=$("$here/build" release)
export PARLOUR_RELEASE PARLOUR=$parlour
(cd "$PARLOUR_RELEASE" && sha256sum --check --quiet SHA256SUMS)

for archive in "$PARLOUR_RELEASE"/*.{zip,whl,tgz,tar.gz}; do
  folder=unpacked/$(basename "$archive") && mkdir -p "$folder"
  case $archive in *gz) tar --extract --file "$archive" --directory "$folder" ;; *) python3 -m zipfile --extract "$archive" "$folder" ;; esac
  for licence in APACHE MIT THIRD-PARTY; do
    [ -n "$(find "$folder" -name "LICENSE-$licence")" ] || { echo "$archive lacks LICENSE-$licence" >&2 && exit 1; }
  done
done
find unpacked -type f \( -name parlour -o -name '*.so' \) ! -path '*macos*' -exec readelf --version-info {} + >needed
grep -q GLIBC_ needed
[ "$({ echo GLIBC_2.17 && grep -o 'GLIBC_[0-9.]*' needed; } | sort -V | tail -1)" = GLIBC_2.17 ]

for other in c csharp godot js ink python macos; do "$here/check" $other >&2; done
python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check "$PARLOUR_RELEASE"/parlour-*[0-9].[0-9].tar.gz
[ "$(venv/bin/python "$here/python/sample/village.py" | tail -1)" = "$hash" ]
# The program's own runtime, and not one that it finds in this checkout.
mkdir -p "$target/packages/web" && mv "$target/packages/web" web
published=$(unpacked/parlour-[0-9]*-linux-x86_64.tar.gz/*/parlour publish mystery -o mystery.html || true)
mv web "$target/packages/web"
[ -n "$published" ] && cmp mystery.html "$PARLOUR_RELEASE/mystery.html"
env --ignore-environment unpacked/parlour-[0-9]*-linux-x86_64.tar.gz/*/parlour run village --steps 200 --json | hash_in >story

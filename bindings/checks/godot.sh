install godot . 'parlour-godot-*.zip'
cp "$here"/godot/tests/* .

# Godot ends well whatever a script does, and a script that goes wrong never quits.
quietly() {
  timeout 300 "$GODOT" --headless --no-header "$@" 2>errors | { grep -v '^Initialize godot-rust' || true; } || echo "ERROR: Godot failed" >>errors
  if grep -q ERROR errors; then cat errors >&2; return 1; fi
}

quietly --fixed-fps 60 --path . --script test.gd >story
tested_before() { head -n -1 story && cp saved own.save; }
mv own.save saved
tested tested_before
timed=("$GODOT" --headless --no-header --fixed-fps 60 --path . --script test.gd -- time)

# The editor says what the command line does, from the project's folder.
timeout 300 "$GODOT" --headless --path . --editor --quit-after 200 >/dev/null 2>errors
head -n -1 expected | sed 's|^|ERROR: res://faulty/|' | diff - <(grep ERROR errors) >&2
[ -z "$(find ferry -name '*.translation')" ]

# An exported game has its world with no filters set, from a folder that has nothing else but the library.
rm -r faulty
mkdir -p .game/addons/parlour
cp addons/parlour/*.so .game/addons/parlour
for sample in tavern prom; do "$parlour" compile $sample -o ferry/$sample.parlourc >/dev/null; done
for preset in "All resources" "One scene"; do
  quietly --path . --export-pack "$preset" "$work/.game/game.pck" >/dev/null
  (cd .game && quietly --main-pack game.pck --script "$work/exported.gd" >played)
  [ "$(cat .game/played)" = "$("$parlour" run ferry --steps 20 --json | hash_in)" ]
done

(cd "$here/bevy" && cargo test --quiet --locked --lib --tests >&2)
crate_of_ones_own bevy "$here/bevy/examples/village.rs" \
  'bevy = { version = "0.19", default-features = false, features = ["file_watcher", "multi_threaded"] }'
mkdir assets
cp -r "$here/../crates/parlour/samples/village" assets
cargo run --quiet >story

(cd "$here/yarn" && cargo test --quiet --locked --lib --tests >&2)
crate_of_ones_own yarn "$here/yarn/examples/ferry.rs"
cp "$here/yarn/examples/ferry.yarn" .
cargo run --quiet >told
told_the_ferrys_story told

# The usual 200 steps, asked for by a script.
rm -r ferry
cp -r "$here/../crates/parlour/samples/village" ferry
printf 'title: Bank\n---\n<<pass 200>>\n===\n' >ferry.yarn
sed -i '/set_player/d; s/let mut world/let world/' src/main.rs
cargo run --quiet >story

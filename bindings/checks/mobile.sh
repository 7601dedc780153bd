need_any_platform
cd "$here"
for triple in aarch64-apple-ios aarch64-linux-android; do
  cargo_for $triple check --quiet --locked -p parlour-c -p parlour-godot
done
echo "checked, and neither linked nor run: iOS and Android"
exit

fn main() {
    // Otherwise a game would look for the library in the folder that it was built in.
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libparlour_c.dylib");
    }
    println!("cargo::rerun-if-changed=build.rs");
}

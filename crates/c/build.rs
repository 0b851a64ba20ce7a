//! Names the shared library for the dynamic linker.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // The Makefile installs it under this name. The number changes only if the ABI breaks.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libroadseal.so.1");
        // A freed verifier's threads end a moment later, so `dlclose` must leave their code.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}

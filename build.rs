//! Stamps a config type for each file in `variants/`, and fills the slider tables.

// The library's own modules, of which the build needs only a part.
#[allow(dead_code, unused_imports)]
#[path = "src/knobs/mod.rs"]
mod knobs;
#[path = "src/chess/magics.rs"]
mod magics;
#[allow(dead_code)]
#[path = "src/eval/network/format.rs"]
mod network_format;
#[path = "src/platform/pext.rs"]
mod pext;
#[path = "src/chess/rays.rs"]
mod rays;
#[path = "src/text.rs"]
mod text;

#[path = "build/family.rs"]
mod family;
#[path = "build/networks.rs"]
mod networks;
#[path = "build/sliders.rs"]
mod sliders;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rustc-cfg=standpat_library");
    if is_native_build() && pext::is_fast() {
        println!("cargo::rustc-cfg=native_pext");
    }
    if let Err(message) = generate() {
        println!("cargo::error={message}");
    }
}

fn generate() -> Result<(), String> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let [by_magic, by_pext] = sliders::tables();
    let family = family::sources()?;
    let files =
        [("knobs.rs", family.knobs), ("family.rs", family.configs), ("by_magic.rs", by_magic), ("by_pext.rs", by_pext)];
    for (name, source) in files {
        let path = folder.join(name);
        fs::write(&path, source).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(())
}

/// A build for this very processor need not ask about PEXT at run time.
fn is_native_build() -> bool {
    env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("target-cpu=native"))
        && env::var("HOST") == env::var("TARGET")
}

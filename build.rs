//! Rebuilds when a bundled scenario is added, which `include_dir` alone would not notice.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
}

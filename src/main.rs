//! The `gridhop` program, with the worlds and agents that come with it.

fn main() -> std::process::ExitCode {
    gridhop::main(gridhop::agent::Registry::default())
}

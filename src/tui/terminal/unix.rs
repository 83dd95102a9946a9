//! Signals, and a terminal that closes.

use std::io;
use std::sync::mpsc::Sender;

use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::{Wake, exit};

pub fn watch_for_signals(wakes: Sender<Wake>) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            if signal != SIGTSTP || wakes.send(Wake::Suspend).is_err() {
                exit_on(signal);
            }
        }
    });
    // Not every process hears SIGHUP when its terminal closes, but the terminal always hangs up.
    std::thread::spawn(|| {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().contains(PollFlags::HUP) {
            exit_on(SIGHUP);
        }
    });
    Ok(())
}

fn exit_on(signal: i32) -> ! {
    exit(128 + signal)
}

pub fn stop_until_continued() -> io::Result<()> {
    emulate_default_handler(SIGTSTP)
}

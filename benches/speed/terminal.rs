//! The real program in a pseudo-terminal, with the time at which each frame arrives.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use portable_pty::{Child, CommandBuilder, PtySize, native_pty_system};

use crate::GRIDHOP;

pub const COLUMNS: u16 = 200;
pub const ROWS: u16 = 55;

/// ratatui ends every frame by hiding the cursor.
const END_OF_FRAME: &[u8] = b"\x1b[?25l";

/// While the program works it draws more often than this, so a longer silence means it is done.
const SILENCE: Duration = Duration::from_millis(45);

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Frame {
    arrived: Instant,
    bytes: Vec<u8>,
}

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    frames: Receiver<Frame>,
    parser: vt100::Parser,
    /// When it was launched, or the last keys went in.
    asked: Instant,
    /// The bytes of all the frames taken so far.
    pub bytes: usize,
}

impl Terminal {
    pub fn launch(arguments: &[&str]) -> Result<Self> {
        let size = PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() };
        let pair = native_pty_system().openpty(size)?;
        let (screen, (sender, frames)) = (pair.master.try_clone_reader()?, mpsc::channel());
        std::thread::spawn(move || read_frames(screen, &sender));
        let side = |length| NonZero::new(length).context("a terminal has room");
        let parser = vt100::Parser::new(side(ROWS)?, side(COLUMNS)?, 0);

        let mut command = CommandBuilder::new(GRIDHOP);
        command.args(arguments);
        command.env("TERM", "xterm-256color");
        command.env("COLORTERM", "truecolor");
        command.env_remove("NO_COLOR");
        let (keyboard, asked) = (pair.master.take_writer()?, Instant::now());
        let child = pair.slave.spawn_command(command)?;
        Ok(Self { child, keyboard, frames, parser, asked, bytes: 0 })
    }

    /// The same, once it has drawn all that it is going to.
    pub fn open(arguments: &[&str]) -> Result<Self> {
        let mut terminal = Self::launch(arguments)?;
        terminal.until(|screen| screen.contains("seed"))?;
        terminal.drain();
        Ok(terminal)
    }

    pub fn press(&mut self, keys: &str) -> Result<&mut Self> {
        self.asked = Instant::now();
        self.keyboard.write_all(keys.as_bytes())?;
        Ok(self)
    }

    /// The time from the last keys to the next frame.
    pub fn next_frame(&mut self) -> Result<Duration> {
        self.take_frame(PATIENCE).with_context(|| format!("no frame after:\n{}", self.text()))
    }

    /// The time from the last keys to the first frame whose text is as `wanted`.
    pub fn until(&mut self, wanted: impl Fn(&str) -> bool) -> Result<Duration> {
        loop {
            let time = self.next_frame()?;
            if wanted(&self.text()) {
                return Ok(time);
            }
        }
    }

    /// The time from the last keys to the last frame that they cause.
    pub fn last_frame(&mut self) -> Result<Duration> {
        let first = self.next_frame()?;
        Ok(self.drain().unwrap_or(first))
    }

    /// Takes frames until there are no more, and gives the time of the last.
    pub fn drain(&mut self) -> Option<Duration> {
        std::iter::from_fn(|| self.take_frame(SILENCE)).last()
    }

    /// Waits until it has stopped working, which it may do for a while without drawing.
    pub fn rest(&mut self) {
        let mut before = None;
        while std::mem::replace(&mut before, self.cpu_time()) != before {
            std::thread::sleep(Duration::from_millis(200));
        }
        self.drain();
    }

    fn take_frame(&mut self, patience: Duration) -> Option<Duration> {
        let frame = self.frames.recv_timeout(patience).ok()?;
        self.parser.process(&frame.bytes);
        self.bytes += frame.bytes.len();
        Some(frame.arrived - self.asked)
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }

    /// The most memory that it has held, in MB. Only Linux says.
    pub fn peak_memory(&self) -> Option<f64> {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.child.process_id()?)).ok()?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        Some(first_number(peak)? as f64 * 1024.0 / 1e6)
    }

    /// The CPU time of all its threads. Only Linux says.
    pub fn cpu_time(&self) -> Option<Duration> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.process_id()?)).ok()?;
        let time = |thread: fs::DirEntry| {
            let statistics = fs::read_to_string(thread.path().join("schedstat")).ok()?;
            first_number(&statistics).map(Duration::from_nanos)
        };
        threads.flatten().map(time).sum()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Stamps frames on a thread of its own, so that interpreting them is no part of their time.
fn read_frames(screen: impl Read, frames: &Sender<Frame>) {
    let (mut screen, mut bytes) = (BufReader::new(screen), Vec::new());
    while let Ok(1..) = screen.read_until(END_OF_FRAME[END_OF_FRAME.len() - 1], &mut bytes) {
        if bytes.ends_with(END_OF_FRAME) {
            frames.send(Frame { arrived: Instant::now(), bytes: std::mem::take(&mut bytes) }).ok();
        }
    }
}

fn first_number(text: &str) -> Option<u64> {
    text.split_whitespace().next()?.parse().ok()
}

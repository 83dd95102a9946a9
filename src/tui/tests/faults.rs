//! An agent that panics or never returns cannot keep the terminal. Each test runs itself a second time, in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::Arc;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::agent::{AgentSpec, Build, Origin, Registry};
use crate::interface::{Decision, EpisodeAgent, Turn, View};
use crate::math::mdp::State;
use crate::tui::{App, Opening, Theme, run};

const INSIDE: &str = "GRIDHOP_TEST_INSIDE_TERMINAL";

const FAULTY: AgentSpec = AgentSpec {
    name: "faulty",
    label: "faulty",
    about: "Panics, or never returns, in its second episode",
    origin: Origin::Custom,
    params: &[],
    sees_target: false,
    build: Build::Episodes(&[], |_| Ok(Box::new(Faulty))),
};

#[derive(Clone)]
struct Faulty;

impl View for Faulty {}

impl EpisodeAgent for Faulty {
    fn act(&mut self, _: State, turn: &mut Turn) -> Decision {
        if turn.period > 0 {
            assert!(std::env::var(INSIDE).unwrap().contains("never_returns"), "the agent broke");
            std::thread::sleep(std::time::Duration::MAX);
        }
        Decision::Act(0)
    }
}

/// Runs the faulty agent in a terminal, and presses Ctrl-C on seeing `cue`. Checks that the terminal
/// is restored, and gives all that was written and the exit code.
fn session(test: &str, cue: &str) -> (String, u32) {
    if std::env::var_os(INSIDE).is_some() {
        let mut opening =
            Opening::named(&Arc::new(Registry::default().with_agent(&FAULTY)), Some("home"));
        opening.overrides.agent = Some(FAULTY.name.into());
        run(App::new(opening, Theme::default()).unwrap()).unwrap();
        unreachable!("the agent never gets to the end");
    }
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args([test, "--nocapture"]);
    command.env(INSIDE, test);
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);

    // The new line gets the key through, even if the terminal is not yet in raw mode.
    let mut keyboard = pair.master.take_writer().unwrap();
    keyboard.write_all(b"G\n").unwrap();
    let (mut screen, mut output) = (pair.master.try_clone_reader().unwrap(), String::new());
    let mut chunk = [0; 8192];
    while let Ok(length @ 1..) = screen.read(&mut chunk) {
        let had_cue = output.contains(cue);
        output += &String::from_utf8_lossy(&chunk[..length]);
        if !had_cue && output.contains(cue) {
            keyboard.write_all(b"\x03").unwrap();
        }
    }
    assert!(format!("{:?}", pair.master.get_termios().unwrap().local_flags).contains("ICANON"));
    (output, child.wait().unwrap().exit_code())
}

fn gives_the_screen_back(output: &str) -> bool {
    let (alternate_screen_off, mouse_off) = ("\x1b[?1049l", "\x1b[?1000l");
    output.contains(alternate_screen_off) && output.contains(mouse_off)
}

#[test]
fn a_panic_restores_the_terminal_before_it_is_reported() {
    let (output, code) = session("a_panic_restores_the_terminal", "never shown");
    let (before, _) = output.split_once("the agent broke").expect("the panic is reported");
    assert!(gives_the_screen_back(before), "{output}");
    assert_eq!(code, 101);
}

#[test]
fn a_step_that_never_returns_is_announced_and_can_be_quit() {
    let (output, code) = session("a_step_that_never_returns", "Ctrl-C quits");
    assert!(gives_the_screen_back(&output), "{output}");
    assert_eq!(code, 0);
}

//! A panic gives the terminal back. The test runs itself a second time, in a pseudo-terminal.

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
    about: "Panics in its second episode",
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
        assert!(turn.period == 0, "the agent broke");
        Decision::Act(0)
    }
}

#[test]
fn a_panic_restores_the_terminal_before_it_is_reported() {
    if std::env::var_os(INSIDE).is_some() {
        let mut opening =
            Opening::named(&Arc::new(Registry::default().with_agent(&FAULTY)), Some("home"));
        opening.overrides.agent = Some(FAULTY.name.into());
        return run(App::new(opening, Theme::default()).unwrap()).unwrap();
    }
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(["a_panic_restores_the_terminal", "--nocapture"]);
    command.env(INSIDE, "1");
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);

    // The new line gets the key through, even if the terminal is not yet in raw mode.
    let mut keyboard = pair.master.take_writer().unwrap();
    keyboard.write_all(b"G\n").unwrap();
    let mut output = Vec::new();
    pair.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();

    let output = String::from_utf8_lossy(&output);
    let (before, _) = output.split_once("the agent broke").expect("the panic is reported");
    let (alternate_screen_off, mouse_off) = ("\x1b[?1049l", "\x1b[?1000l");
    assert!(before.contains(alternate_screen_off) && before.contains(mouse_off), "{output}");
    assert!(format!("{:?}", pair.master.get_termios().unwrap().local_flags).contains("ICANON"));
    assert_eq!(child.wait().unwrap().exit_code(), 101);
}

//! SMDP Q-learning and intra-option learning.

use super::*;

#[test]
fn options_cut_the_first_episodes_several_times_over() {
    let moves = mean_length("hallways", "smdp-q:use=moves", 0..5);
    for agent in ["smdp-q", "smdp-q:use=options", "intra-option"] {
        let options = mean_length("hallways", agent, 0..5);
        assert!(5.0 * options < moves, "{agent}: {options} against {moves}");
    }
}

#[test]
fn options_hurt_when_they_all_lead_away_from_the_goal() {
    let [both, moves] =
        ["smdp-q", "smdp-q:use=moves"].map(|agent| mean_length("hallways-corner", agent, 0..10));
    assert!(both > 2.0 * moves, "{both} against {moves}");
}

/// Without slips, α = 1 makes each update exact, and ε = 1 tries everything.
#[test]
fn both_learners_converge_on_the_optimal_values() {
    for agent in ["smdp-q", "intra-option"] {
        let agent = format!("{agent}:sideways=0:back=0:alpha=1:epsilon=1:episodes=3000");
        let mut timeline = timeline("hallways-room", &agent);
        timeline.seek(Goal::END);
        let (found, world) = (values(timeline.now()), target(timeline.now()));
        let visited = |state: &State| timeline.now().record().visits(world.cell(*state)) > 1000;
        let states: Vec<State> = (0..world.states()).filter(visited).collect();
        let at = |values: &[f64]| states.iter().map(|&state| values[state]).collect::<Vec<_>>();
        assert!(states.len() > 40);
        assert_close(&at(&found), &at(world.values()), 1e-9);
    }
}

#[test]
fn an_option_is_discounted_by_its_length() {
    let mut timeline = timeline("hallways", "smdp-q:use=options:sideways=0:back=0:alpha=1");
    timeline.seek(Goal::after_periods(1));
    let run = timeline.now();
    let [_, Event::Updated { state, after, .. }, _] = run.events() else { panic!("no update") };
    let moves = target(run).cell(*state);
    let moves = moves.x.abs_diff(8) + moves.y.abs_diff(6);
    assert_close(&[*after], &[0.9_f64.powi(i32::from(moves) - 1)], 1e-12);
    assert!(run.view().explain(&[]).unwrap().working[0].starts_with(&format!("k = {moves},")));
}

#[test]
fn one_move_teaches_intra_option_learning_about_a_move_and_an_option() {
    let mut timeline = timeline("hallways", "intra-option");
    timeline.seek(Goal::after_periods(1));
    let events = timeline.now().events();
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Updated { .. })).count(), 2);
}

#[test]
fn learners_bootstrap_when_the_step_limit_cuts_them_off() {
    for agent in ["smdp-q", "intra-option"] {
        let mut timeline = timeline("hallways", agent);
        timeline.seek(Goal::after_periods(50));
        let walls = [(8, 5), (8, 7)].map(|(x, y)| (Cell::new(x, y), Tile::Wall));
        timeline.record(Input::Build(walls.to_vec())).unwrap();
        timeline.record(Input::Set("alpha".into(), Value::Real(0.05))).unwrap();
        timeline.seek(Goal::after_periods(51));
        let run = timeline.now();
        assert_eq!(run.record().scores.last().unwrap().ending, Some(Ending::Truncated));
        // A learner that took the cut for the end would move its value toward exactly 0.
        let bootstraps = |event: &Event| match *event {
            Event::Updated { before, after, .. } => after > 0.95 * before * (1.0 + 1e-9),
            _ => false,
        };
        assert!(run.events().iter().any(bootstraps), "{agent}: {:?}", run.events());
    }
}

#[test]
fn a_learner_keeps_its_values_when_its_options_change() {
    let mut timeline = timeline("hallways", "smdp-q");
    timeline.seek(Goal::after_periods(20));
    let learned = values(timeline.now());
    assert!(learned[0] > 0.0);
    timeline.record(Input::Subgoal(Cell::new(3, 3))).unwrap();
    timeline.record(Input::Build(vec![(Cell::new(5, 0), Tile::Floor)])).unwrap();
    assert_eq!(timeline.now().view().options().len(), 8 + 1 + 2);
    assert_eq!(values(timeline.now()), learned);
}

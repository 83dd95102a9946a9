//! The figures in a page's text and claims, which all come from running it.
//!
//! A figure is `NAME`, `mean NAME` or `percent NAME above|below NUMBER`, and may end in `of AGENT`.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::PageFile;
use super::measures::{Figure, measure};
use crate::scenario::{Contender, Scenario};
use crate::sim::{Goal, Setup, Simulation};

type Relation = fn(&f64, &f64) -> bool;

const DEFAULT_RUNS: u32 = 100;

pub struct Figures<'a> {
    scenario: &'a Scenario,
    rival: Option<&'a Contender>,
    at: Goal,
    runs: u32,
    /// Each agent that has been asked about, at the page's moment; the page's own has no name.
    known: BTreeMap<String, Simulation>,
}

impl<'a> Figures<'a> {
    pub fn new(
        scenario: &'a Scenario,
        rival: Option<&'a Contender>,
        at: Goal,
        page: &PageFile,
    ) -> Self {
        Self {
            scenario,
            rival,
            at,
            runs: page.runs.unwrap_or(DEFAULT_RUNS),
            known: BTreeMap::new(),
        }
    }

    /// `text` as one paragraph per blank line, with each `{figure}` replaced by its value.
    pub fn fill(&mut self, text: &str) -> Result<String, String> {
        let paragraphs = text.replace('\r', "");
        let paragraphs = paragraphs
            .split("\n\n")
            .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
        let text = paragraphs.collect::<Vec<_>>().join("\n");
        let mut parts = text.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (figure, rest) =
                part.split_once('}').ok_or("a `{` has no `}`; figures are written {like this}")?;
            filled += &self.evaluate(figure)?.to_string();
            filled += rest;
        }
        Ok(filled)
    }

    /// Checks a claim such as `reward > 2 * reward of source`.
    pub fn verify(&mut self, claim: &str) -> Result<(), String> {
        let relations: [(&str, Relation); 5] = [
            (" >= ", f64::ge),
            (" <= ", f64::le),
            (" == ", f64::eq),
            (" > ", f64::gt),
            (" < ", f64::lt),
        ];
        let split = relations
            .into_iter()
            .find_map(|(sign, holds)| Some((claim.split_once(sign)?, sign, holds)));
        let ((left, right), sign, holds) = split
            .ok_or("a claim compares two figures with <, <=, ==, >= or >, set off by spaces")?;
        let (left, right) = (self.product(left)?, self.product(right)?);
        if holds(&left, &right) {
            Ok(())
        } else {
            Err(format!("this does not happen: it would need {left}{sign}{right}"))
        }
    }

    fn product(&mut self, factors: &str) -> Result<f64, String> {
        factors
            .split(" * ")
            .map(|factor| factor.trim().parse().or_else(|_| self.evaluate(factor)?.number(factor)))
            .product()
    }

    fn evaluate(&mut self, figure: &str) -> Result<Figure, String> {
        let (what, agent) = figure.rsplit_once(" of ").unwrap_or((figure, ""));
        let (what, runs) = (what.trim(), f64::from(self.runs));
        let run = self.run_of(agent.trim())?;
        let setup = run.setup().clone();
        match what.split_whitespace().collect::<Vec<_>>()[..] {
            ["mean", ref name @ ..] => Ok(Figure::Number(
                self.over_runs(&setup, &name.join(" "))?.iter().sum::<f64>() / runs,
            )),
            ["percent", ref name @ .., side @ ("above" | "below"), limit] => {
                let limit: f64 = limit.parse().map_err(|_| format!("`{limit}` is not a number"))?;
                let is_counted =
                    |&value: &f64| if side == "above" { value > limit } else { value < limit };
                let counted =
                    self.over_runs(&setup, &name.join(" "))?.into_iter().filter(is_counted).count();
                Ok(Figure::Number((100.0 * counted as f64 / runs).round()))
            }
            _ => measure(what, run),
        }
    }

    fn over_runs(&self, setup: &Arc<Setup>, name: &str) -> Result<Vec<f64>, String> {
        let of_run = |run: u32| {
            measure(name, &advanced(setup, self.scenario.seed + u64::from(run), self.at))?
                .number(name)
        };
        (0..self.runs).into_par_iter().map(of_run).collect()
    }

    fn run_of(&mut self, agent: &str) -> Result<&Simulation, String> {
        if !self.known.contains_key(agent) {
            let contender = match (agent, self.rival) {
                ("", _) => self.scenario.contender.clone(),
                ("rival", Some(rival)) => rival.clone(),
                _ => self.scenario.contender_named(agent)?,
            };
            // Only the page's own agent has these alarms; the others keep pace with it.
            let at = match self.at {
                Goal::Alarms(_) if !agent.is_empty() => Goal::Moment(self.run_of("")?.moment()),
                at => at,
            };
            let setup = self.scenario.setup(&contender).map_err(|problem| problem.to_string())?;
            self.known.insert(agent.to_owned(), advanced(&setup, self.scenario.seed, at));
        }
        Ok(&self.known[agent])
    }
}

fn advanced(setup: &Arc<Setup>, seed: u64, goal: Goal) -> Simulation {
    let mut run = Simulation::new(setup, seed);
    while !goal.is_reached(&run) && run.advance() {}
    run
}

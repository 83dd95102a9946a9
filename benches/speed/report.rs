//! Taking times, and printing them beside their targets.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// How a figure stands against its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Met,
    Missed,
    Skipped,
    Disagreed,
}

impl Verdict {
    pub fn met_if(holds: bool) -> Self {
        if holds { Self::Met } else { Self::Missed }
    }
}

/// Prints each row as it comes, and counts the verdicts.
#[derive(Default)]
pub struct Report(Vec<Verdict>);

impl Report {
    pub fn row(&mut self, verdict: Verdict, what: &str, figures: &str) {
        let word = ["met", "MISSED", "skipped", "DISAGREED"][verdict as usize];
        println!("  {word:<9} {what:<50} {figures}");
        self.0.push(verdict);
    }

    /// A figure that has no target.
    pub fn note(&self, what: &str, figures: &str) {
        println!("  {:<9} {what:<50} {figures}", "");
    }

    pub fn within(&mut self, what: &str, time: Duration, limit: Duration) {
        self.row(Verdict::met_if(time <= limit), what, &format!("{time:.1?} (target {limit:?})"));
    }

    /// A miss may be the machine's doing, so only a wrong answer is a failure.
    pub fn close(self) -> anyhow::Result<()> {
        let count = |verdict| self.0.iter().filter(|&&given| given == verdict).count();
        let [met, missed, skipped, disagreed] =
            [Verdict::Met, Verdict::Missed, Verdict::Skipped, Verdict::Disagreed].map(count);
        println!("\n{met} met, {missed} missed, {skipped} skipped");
        anyhow::ensure!(disagreed == 0, "{disagreed} of the peers gave another answer");
        Ok(())
    }
}

/// The shortest time of `work(prepare())` over a second of tries, and its result.
pub fn fastest<P, T>(
    mut prepare: impl FnMut() -> P,
    mut work: impl FnMut(P) -> T,
) -> (Duration, T) {
    let (mut shortest, deadline) = (Duration::MAX, Instant::now() + Duration::from_secs(1));
    loop {
        let (input, began) = (black_box(prepare()), Instant::now());
        let result = black_box(work(input));
        shortest = shortest.min(began.elapsed());
        if Instant::now() > deadline {
            return (shortest, result);
        }
    }
}

/// The time that `percent` of `times` do not exceed.
pub fn percentile(times: &[Duration], percent: usize) -> Duration {
    let mut sorted = times.to_vec();
    sorted.sort();
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

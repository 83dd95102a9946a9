//! Claims, their verdicts, and the page that lists them.

use super::{Finding, Study};
use crate::interface::text::{plain, rough};
use crate::math::stats::Interval;

const VERDICTS: [&str; 4] = ["holds", "partly", "unclear", "fails"];

/// A statement, and what the runs say of it.
pub struct Claim {
    /// The statement, in our words.
    pub statement: String,
    /// Whether a paper makes it. If not, it is a question of ours.
    pub is_published: bool,
    /// What was measured.
    pub measured: String,
    /// What it takes to hold.
    pub test: String,
    /// Whether each part of the test was passed; `None` where the runs cannot tell.
    passed: Vec<Option<bool>>,
}

impl Claim {
    pub(super) fn new(
        statement: impl Into<String>,
        measured: String,
        test: impl Into<String>,
        passed: impl IntoIterator<Item = bool>,
    ) -> Self {
        let (statement, test) = (statement.into(), test.into());
        Self {
            statement,
            is_published: true,
            measured,
            test,
            passed: passed.into_iter().map(Some).collect(),
        }
    }

    /// The claim that an agent leads in every one of some named, paired differences.
    pub(super) fn of_leads(
        statement: impl Into<String>,
        what: &str,
        leads: impl IntoIterator<Item = (impl AsRef<str>, Interval)>,
    ) -> Self {
        let (mut entries, mut passed) = (Vec::new(), Vec::new());
        for (name, lead) in leads {
            let sign = if lead.mean > 0.0 { "+" } else { "" };
            entries.push(format!("{} {sign}{}", name.as_ref(), give_or_take(lead)));
            passed.push(lead.excludes_zero().then_some(lead.mean > 0.0));
        }
        let measured = format!("{what}: {}", entries.join("; "));
        Self { passed, ..Self::new(statement, measured, "every interval above 0", []) }
    }

    /// The same claim, marked as one that no paper makes.
    pub(super) fn ours(self) -> Self {
        Self { is_published: false, ..self }
    }

    /// One of [`VERDICTS`].
    pub fn verdict(&self) -> &'static str {
        let [holds, partly, unclear, fails] = VERDICTS;
        match [Some(true), None, Some(false)].map(|part| self.passed.contains(&part)) {
            [true, false, false] => holds,
            [true, ..] => partly,
            [false, _, false] => unclear,
            [false, _, true] => fails,
        }
    }
}

pub(super) fn give_or_take(interval: Interval) -> String {
    format!("{} ± {}", rough(interval.mean), rough(interval.margin()))
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share).replace(".0%", "%")
}

/// Every figure with its claims, as Markdown.
pub fn page(study: &Study, findings: &[(&str, Finding)]) -> String {
    let published = findings.iter().flat_map(|(_, finding)| &finding.claims);
    let published = published.filter(|claim| claim.is_published);
    let tally = VERDICTS.map(|verdict| {
        format!(
            "{verdict} {}",
            published.clone().filter(|claim| claim.verdict() == verdict).count()
        )
    });
    let tally = tally.join(", ");
    let mut page = format!(
        "# The papers' claims, measured\n\n\
         - TAPRL: Alam, Shtein, Barton and Hoelzle, *Sample efficient transfer in reinforcement \
         learning for high variable cost environments with an inaccurate source reward model*.\n\
         - SEAPoT: Narayan, Li and Leong, *SEAPoT-RL: Selective Exploration Algorithm for Policy \
         Transfer in RL*.\n\n\
         {} The four rooms and the home are reconstructions, as neither paper lists its map. \
         Seeds count up from {}.\n\n\
         Verdicts on the papers' claims: **{tally}**.\n\n\
         A verdict is computed from the test beside it. It is \"partly\" if only some parts of the \
         test are passed, and \"unclear\" if every interval includes 0. ± gives a 95% interval, \
         and a lead is a difference paired by seed. \
         A claim marked *ours* is in neither paper.\n",
        escaped(&study.data()),
        study.seed.map_or("each scenario's own".to_owned(), |seed| seed.to_string()),
    );
    for (name, Finding { figure, claims }) in findings {
        let title = escaped(&figure.title);
        page += &format!("\n## {title}\n\n![{title}]({name}.png)\n\n");
        page += &format!("[SVG]({name}.svg), [CSV]({name}.csv)\n");
        if !claims.is_empty() {
            page += "\n| Claim | Measured | Test | Verdict |\n|---|---|---|---|\n";
        }
        for claim @ Claim { statement, measured, test, .. } in claims {
            let whose = if claim.is_published { "" } else { "*Ours:* " };
            page += &format!(
                "| {whose}{statement} | {measured} | {test} | **{}** |\n",
                claim.verdict()
            );
        }
    }
    page
}

/// `text`, which may hold a file's name, with no power as Markdown or HTML.
fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>&|#!~$".contains(c).then_some('\\').into_iter().chain([c]);
    plain(text).replace('\n', " ").chars().flat_map(escape).collect()
}

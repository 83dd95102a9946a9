//! A user's text file, and errors that point into it.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, anyhow, ensure};
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::interface::text::unknown;

/// Room for a 1024×1024 table in long rows at full precision.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The contents of `path`, unless it is past the size limit.
pub fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    let limit = MAX_FILE_BYTES >> 20;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "{} is larger than the limit of {limit} MiB",
        path.display()
    );
    Ok(bytes)
}

/// A text with the name to blame.
#[derive(Clone, Debug)]
pub struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = encoding_rs::UTF_8.decode(&read_bytes(path)?).0.into_owned();
        Ok(Self { name: path.display().to_string(), text })
    }

    /// Reads the text as TOML.
    pub fn parse<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            self.error(error.span().unwrap_or(0..0), with_suggestion(error.message()))
        })
    }

    /// `problem`, above the line that holds the bytes `span`.
    pub fn error(&self, span: Range<usize>, problem: impl std::fmt::Display) -> anyhow::Error {
        let start = self.text.floor_char_boundary(span.start);
        // A table can span a thousand lines; its first is enough to find it by.
        let first_line = self.text[start..].lines().next().unwrap_or_default();
        let end = self.text.floor_char_boundary(span.end.clamp(start, start + first_line.len()));
        let snippet = Snippet::source(&self.text)
            .path(&self.name)
            .annotation(AnnotationKind::Primary.span(start..end));
        let place = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        anyhow!("{problem}\n{place}")
    }

    /// Passes `item` to `check`, and blames its place in the text for any problem.
    pub fn check<'a, T, U>(
        &self,
        item: &'a Spanned<T>,
        check: impl FnOnce(&'a T) -> Result<U, String>,
    ) -> anyhow::Result<U> {
        check(item.get_ref()).map_err(|problem| self.error(item.span(), problem))
    }
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" to name the likely one.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => unknown("key", key, quoted),
        _ => message.to_owned(),
    }
}

//! Writing notes and settings above the cells. `draft` reads them.

use std::io::{self, Write};

use super::text::lines;
use super::{Document, Notes, background};
use crate::{Order, Settings};

/// The notes, under the tags for a name, an author and a comment.
pub(super) fn notes(notes: &Notes, [name, author, comment]: [&str; 3]) -> String {
    // Any of these could end the line for some reader, or command a terminal.
    let breaks_out =
        |sign: char| sign.is_control() && sign != '\t' || "\u{2028}\u{2029}".contains(sign);
    let line = |tag: &str, text: &str| {
        format!("{}\n", format!("{tag}{}", text.replace(breaks_out, " ")).trim_end())
    };
    let mut text = String::new();
    text.extend(notes.name.iter().map(|text| line(name, text)));
    text.extend(notes.author.iter().map(|text| line(author, text)));
    for whole in &notes.comments {
        let parts = lines(whole).chain(whole.is_empty().then_some(""));
        text.extend(parts.map(|text| line(comment, text)));
    }
    text
}

/// The `#` lines of RLE and macrocell. Other programs take `#CZIFE` for a comment.
pub(super) fn write_tagged_lines(document: &Document, output: &mut dyn Write) -> io::Result<()> {
    let Settings { rule, grid, order, seed, .. } = &document.settings;
    let mut fields = String::new();
    if *order != Order::Sync {
        fields += &format!(" Order={order}");
    }
    if *seed != Settings::default().seed {
        fields += &format!(" Seed={seed}");
    }
    if background::is_ambiguous(rule, grid) {
        fields += &format!(" Grid={grid}");
    }
    if !fields.is_empty() {
        writeln!(output, "#CZIFE{fields}")?;
    }
    output.write_all(notes(&document.notes, ["#N ", "#O ", "#C "]).as_bytes())
}

pub(super) fn rule_and_grid(settings: &Settings) -> String {
    format!("{}{}", settings.rule, settings.grid.suffix())
}

//! Where data goes, which is standard output or a file, and where messages go.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zife::format::{Target, WriteError};
use zife::{Document, Format};

use crate::{Usage, interrupt};

pub const FORMAT_HELP: &str = "rle, mc, cells, life105, life106, apgcode, matrix, csv, json, board, \
                               tsv, semicolons, digits, numpy or sized-board \
                               [default: by the output's extension, else as the input came]";

/// Says something on standard error, if anyone is there to read it.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "zife: {message}");
}

/// A text in which no character can steer the terminal.
pub fn shown(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// The format that `--to` or else the extension asks for.
pub fn asked_format(to: Option<Format>, path: Option<&Path>) -> Result<Option<Format>, Usage> {
    match (to, path) {
        (None, Some(path)) if !Target::is_stream(path) => Format::of_path(path)
            .map_err(|error| Usage(format!("{}: {error}; or give --to", path.display()))),
        _ => Ok(to),
    }
}

/// Refuses a file whose extension promises something other than a table in `format`.
///
/// Such a file is likely to hold a pattern or a picture, which the table would replace.
pub fn check_table(path: Option<&Path>, format: Format) -> Result<(), Usage> {
    let Some(path) = path.filter(|path| !Target::is_stream(path)) else { return Ok(()) };
    let is_picture = path.extension().is_some_and(|it| it == "png" || it == "gif");
    if is_picture || Format::of_path(path).is_ok_and(|named| named.is_some_and(|it| it != format)) {
        return Err(Usage(format!(
            "{}: this writes {format}; name the file .{format}",
            path.display()
        )));
    }
    Ok(())
}

/// Whether the output's name asks for a graph.
pub fn is_plot(path: Option<&Path>) -> bool {
    path.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
}

/// Says which settings the format is about to leave out.
pub fn warn_of_losses(document: &Document, format: Format) {
    let lost = document.lost_settings(format);
    if !lost.is_empty() {
        let lost = lost.join(" or the ");
        tell(format_args!("note: the {format} format does not keep the {lost}; rle and mc do"));
    }
}

/// Buffered data. A file is replaced only by [`finish`](Self::finish).
///
/// Its errors name it, and it fails once an interrupt has been requested.
pub struct Output {
    path: Option<PathBuf>,
    state: State,
    stops_at_interrupt: bool,
    has_failed: bool,
}

enum State {
    Stdout(BufWriter<Stdout>),
    /// A file that is not started yet, so that a kill during a long run leaves nothing behind.
    Checked,
    Started(Target),
}

impl Output {
    /// Finds out now whether `path` can be written. `None` and `-` are standard output.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let state = match path {
            None => State::Stdout(BufWriter::with_capacity(32 << 10, io::stdout())),
            Some(path) => {
                let target = Target::create(path).map_err(|error| named(Some(path), error))?;
                if Target::is_stream(path) { State::Started(target) } else { State::Checked }
            }
        };
        Ok(Self { path: path.map(Into::into), state, stops_at_interrupt: true, has_failed: false })
    }

    /// Goes on writing after an interrupt, for a caller who looks for one between results.
    pub fn uninterrupted(self) -> Self {
        Self { stops_at_interrupt: false, ..self }
    }

    /// Whether it has all that it was given.
    pub fn is_whole(&self) -> bool {
        !self.has_failed
    }

    /// The file that it will replace, if it is not a stream.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !Target::is_stream(path))
    }

    pub fn write_document(&mut self, document: &Document, format: Format) -> Result<()> {
        match document.write(format, self) {
            Err(WriteError::Io(error)) => Err(error.into()),
            result => Ok(result?),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        match self.state {
            State::Started(target) => target.finish(),
            _ => Ok(()),
        }
        .map_err(|error| named(self.path.as_deref(), error))
    }

    /// Keeps what a file has so far under another name, and leaves the old one.
    pub fn finish_as(self, path: &Path) -> io::Result<()> {
        match self.state {
            State::Started(target) => target.finish_as(path),
            _ => Ok(()),
        }
        .map_err(|error| named(Some(path), error))
    }

    fn stream(&mut self) -> io::Result<&mut dyn Write> {
        if let (State::Checked, Some(path)) = (&self.state, &self.path) {
            self.state = State::Started(Target::create(path)?);
        }
        match &mut self.state {
            State::Stdout(stdout) => Ok(stdout),
            State::Started(target) => Ok(target),
            State::Checked => unreachable!("a file has a path"),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stops_at_interrupt && interrupt::is_requested() {
            return Err(io::Error::other("interrupted"));
        }
        let result = self.stream().and_then(|stream| stream.write_all(bytes));
        self.has_failed |= result.is_err();
        result.map(|()| bytes.len()).map_err(|error| named(self.path.as_deref(), error))
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.stream().and_then(|stream| stream.flush());
        result.map_err(|error| named(self.path.as_deref(), error))
    }
}

fn named(path: Option<&Path>, error: io::Error) -> io::Error {
    let name = path.unwrap_or(Path::new("standard output")).display();
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

//! What the page may ask for. Slow work is done on a copy, without holding the session.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use percent_encoding::percent_decode_str;
use zife::analysis::{self, Budget, common_name};
use zife::format::names;
use zife::{Document, Format, Overrides};

use super::frame;
use super::session::Session;

/// The most bytes in a file that is opened or saved through the page.
pub const MAX_FILE: usize = 100_000_000;

pub const TEXT: &str = "text/plain; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";
const BYTES: &str = "application/octet-stream";

const FILES: [(&str, &str, &str); 7] = [
    ("", "text/html; charset=utf-8", include_str!("../../page/index.html")),
    ("style.css", "text/css; charset=utf-8", include_str!("../../page/style.css")),
    ("icons.svg", "image/svg+xml", include_str!("../../page/icons.svg")),
    ("main.js", SCRIPT, include_str!("../../page/main.js")),
    ("server.js", SCRIPT, include_str!("../../page/server.js")),
    ("paint.js", SCRIPT, include_str!("../../page/paint.js")),
    ("gestures.js", SCRIPT, include_str!("../../page/gestures.js")),
];

/// A content type, and the content.
pub type Reply = (&'static str, Vec<u8>);

pub struct Routes {
    session: Mutex<Session>,
    /// The command line's engine and limits, which hold for whatever is opened later.
    resources: Overrides,
}

impl Routes {
    pub fn new(session: Session, resources: Overrides) -> Self {
        Self { session: Mutex::new(session), resources }
    }

    /// A session changes by whole values, so it is sound even after a panic.
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn file(path: &str) -> Option<Reply> {
        FILES.iter().find(|(name, ..)| *name == path).map(|&(_, kind, text)| (kind, text.into()))
    }

    pub fn post(&self, path: &str, body: &[u8], is_abandoned: &AtomicBool) -> Result<Reply> {
        let (action, detail) = path.split_once('/').unwrap_or((path, ""));
        let detail = percent_decode_str(detail).decode_utf8_lossy();
        Ok(match action {
            "frame" => {
                let request = serde_json::from_slice(body)?;
                (BYTES, frame::answer(&mut self.session(), request)?)
            }
            "patterns" => {
                let list = names::ALL.iter().map(|named| [named.name, named.description]);
                (JSON, serde_json::to_vec(&list.collect::<Vec<_>>())?)
            }
            "open" => {
                let document = Document::read(&detail, body, &self.resources)?;
                self.session().open(document, &detail)?;
                (TEXT, Vec::new())
            }
            "save" => (BYTES, self.save(&detail)?),
            "identify" => (JSON, self.identify(is_abandoned)?),
            _ => bail!("there is no such action"),
        })
    }

    fn save(&self, format: &str) -> Result<Vec<u8>> {
        let mut file = Capped(Vec::new());
        if format == "png" {
            let picture = self.session().picture();
            picture.write_png(&mut file)?;
        } else {
            let (format, document): (Format, _) = (format.parse()?, self.session().document());
            document.write(format, &mut file)?;
        }
        Ok(file.0)
    }

    fn identify(&self, is_abandoned: &AtomicBool) -> Result<Vec<u8>> {
        let universe = self.session().document().to_universe()?;
        let mut watch = |_| match is_abandoned.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let identity = analysis::identify_watched(&universe, Budget::default(), &mut watch)?;
        let objects = identity.objects.iter();
        let objects =
            objects.map(|(code, count)| format!("{count} {}", common_name(code).unwrap_or(code)));
        let mut lines = vec![identity.to_string(), identity.apgcode.clone().unwrap_or_default()];
        lines.push(objects.collect::<Vec<_>>().join(", "));
        if identity.settles_at.is_some() && universe.generation().bits() > 0 {
            lines.push(format!("Counted from generation {}.", universe.generation()));
        }
        lines.retain(|line| !line.is_empty());
        Ok(serde_json::to_vec(&lines)?)
    }
}

/// A file in memory, of at most [`MAX_FILE`] bytes.
struct Capped(Vec<u8>);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_FILE {
            return Err(io::Error::other(
                "the file would be too large for the page; try macrocell",
            ));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! `zife view`: a page in the browser, served by this program and driven by its engines.
//!
//! The page only passes on what the user does, and shows the `frame` that comes back.
//! The `server` lets in that page alone, `routes` answers it, and the `session` holds the universe.

mod command;
mod frame;
mod model;
mod routes;
mod server;
mod session;

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use clap::Args;
use zife::{Document, Overrides};

use self::routes::Routes;
use self::server::Server;
use self::session::Session;
use crate::options::{self, Model, Resources};
use crate::{input, output};

/// Explore a pattern in the browser
#[derive(Args)]
#[command(after_help = "Examples:
  zife view
  zife view metapixel-galaxy.mc.gz
  zife view soup:12x8 --grid box --order zigzag")]
pub struct View {
    #[arg(help = input::HELP)]
    input: Option<PathBuf>,

    /// Print the address, and do not open a browser
    #[arg(long, alias = "no-browser")]
    no_open: bool,

    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    resources: Resources,
}

impl View {
    pub fn execute(self) -> Result<()> {
        let overrides = options::overrides(&self.model, &self.resources);
        let document = match &self.input {
            Some(path) => input::open(Some(path), &overrides)?,
            None => Document::built_in("gosper-gun", &overrides).unwrap_or_else(|_| Document {
                settings: overrides.settings(),
                ..Document::default()
            }),
        };
        let name = self.input.as_ref().and_then(|path| path.file_name()).unwrap_or_default();
        let session = Session::new(document, &name.to_string_lossy())?;
        let resources = options::overrides(&Model::default(), &self.resources);
        let routes = Arc::new(Routes::new(session, resources));
        if self.input.is_none() && !io::stdin().is_terminal() {
            let routes = Arc::clone(&routes);
            thread::spawn(move || open_piped(&routes, &overrides).map_err(output::tell));
        }

        let server = Server::bind(self.port.unwrap_or(0))?;
        writeln!(io::stdout(), "{}", server.url())?;
        output::tell("the viewer is at that address until you press Ctrl-C");
        if !self.no_open && open::that_detached(server.url()).is_err() {
            output::tell("no browser could be started; open the address in one");
        }
        server.serve(routes)
    }
}

/// The viewer needs no input, so it starts without waiting to see whether a pipe brings one.
fn open_piped(routes: &Routes, overrides: &Overrides) -> Result<()> {
    if io::stdin().lock().fill_buf()?.is_empty() {
        return Ok(());
    }
    let document = input::open(None, overrides)?;
    routes.session().open(document, "")
}

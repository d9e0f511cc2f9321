//! HTTP on the loopback address, for one page and nobody else.
//!
//! Other users of the machine and other sites lack the token that starts every path. A site that
//! points its own name at 127.0.0.1 has the wrong Host, and one that posts here the wrong Origin.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use subtle::ConstantTimeEq;

use super::routes::{MAX_FILE, Reply, Routes, TEXT};

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

struct Guard {
    port: u16,
    token: String,
}

type Refusal = (StatusCode, String);

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!("cannot listen on port {port}; leave out --port for a free one")
        })?;
        let token = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        Ok(Self { guard: Guard { port: listener.local_addr()?.port(), token }, listener })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.guard.port, self.guard.token)
    }

    /// Returns only if the listener fails.
    pub fn serve(self, routes: Arc<Routes>) -> Result<()> {
        self.listener.set_nonblocking(true)?;
        let guard = Arc::new(self.guard);
        tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            loop {
                let (stream, _) = listener.accept().await?;
                // Without it the frames are only later.
                let _ = stream.set_nodelay(true);
                let (guard, routes) = (Arc::clone(&guard), Arc::clone(&routes));
                let service = service_fn(move |request| {
                    let (guard, routes) = (Arc::clone(&guard), Arc::clone(&routes));
                    async move { Ok::<_, Infallible>(respond(answer(request, &guard, routes).await)) }
                });
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        })
    }
}

impl Guard {
    /// The path after the token, if the request comes from our own page.
    fn admit<'a>(&self, headers: &HeaderMap, path: &'a str) -> Option<&'a str> {
        let host = headers.get(header::HOST)?.to_str().ok()?;
        let is_ours =
            ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port));
        let is_from_us =
            headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"));
        let (token, rest) = path.strip_prefix('/')?.split_once('/')?;
        let has_token = token.as_bytes().ct_eq(self.token.as_bytes()).into();
        (is_ours && is_from_us && has_token).then_some(rest)
    }
}

/// Hyper drops an answer that the page no longer waits for, and this tells the work behind it.
struct Abandon(Arc<AtomicBool>);

impl Drop for Abandon {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn answer(
    request: Request<Incoming>,
    guard: &Guard,
    routes: Arc<Routes>,
) -> Result<Reply, Refusal> {
    let (head, body) = request.into_parts();
    let forbidden =
        || (StatusCode::FORBIDDEN, "Open the whole address that zife view printed.".into());
    let path = guard.admit(&head.headers, head.uri.path()).ok_or_else(forbidden)?.to_owned();
    if head.method != Method::POST {
        return Routes::file(&path).ok_or((StatusCode::NOT_FOUND, "There is no such page.".into()));
    }
    let too_large = || {
        let megabytes = MAX_FILE / 1_000_000;
        let advice = format!(
            "the page takes files of up to {megabytes} MB; open this one with zife view FILE"
        );
        (StatusCode::PAYLOAD_TOO_LARGE, advice)
    };
    if body.size_hint().lower() > MAX_FILE as u64 {
        return Err(too_large());
    }
    let body = Limited::new(body, MAX_FILE).collect().await.map_err(|_| too_large())?.to_bytes();
    let abandon = Abandon(Arc::default());
    let is_abandoned = Arc::clone(&abandon.0);
    let work = tokio::task::spawn_blocking(move || routes.post(&path, &body, &is_abandoned));
    match work.await {
        Ok(result) => result.map_err(|error| (StatusCode::BAD_REQUEST, format!("{error:#}"))),
        Err(panic) => Err((StatusCode::INTERNAL_SERVER_ERROR, panic.to_string())),
    }
}

fn respond(answer: Result<Reply, Refusal>) -> Response<Full<Bytes>> {
    let (status, (kind, body)) = match answer {
        Ok(reply) => (StatusCode::OK, reply),
        Err((status, reason)) => (status, (TEXT, reason.into_bytes())),
    };
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, kind)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'")
        .header(header::REFERRER_POLICY, "same-origin")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(body.into())
        .expect("the headers are valid")
}

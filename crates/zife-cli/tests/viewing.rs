//! Pictures and plots as a user asks for them, and whom the server of `zife view` answers.
//! The page itself is tested in a browser, by `page/tests`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

const ZIFE: &str = env!("CARGO_BIN_EXE_zife");

/// The file that a command leaves, or its exit code and message.
fn made(arguments: &str, name: &str) -> Result<Vec<u8>, (i32, String)> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(ZIFE);
    command.args(arguments.split(' ')).args(["-o", name]).current_dir(&folder);
    let output = command.output().unwrap();
    if output.status.success() {
        return Ok(fs::read(folder.path().join(name)).unwrap());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "a failure leaves no file");
    Err((output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap()))
}

#[test]
fn the_name_and_the_options_choose_the_picture() {
    let is_animated = |png: &[u8]| png.windows(4).any(|name| name == b"acTL");
    let png = made("render glider --window -5,-5,30,20 --cell-size 3", "a.PNG").unwrap();
    assert_eq!(png[16..24], [0, 0, 0, 90, 0, 0, 0, 60]);
    assert!(!is_animated(&png) && is_animated(&made("render glider --frames 2", "a.png").unwrap()));
    let gif = made("render pulsar --size 200x100", "a.gif").unwrap();
    assert_eq!(gif[..10], *b"GIF89a\xc8\0\x64\0");
    assert_eq!(made("render blinker -g 2", "a.png"), made("render blinker", "a.png"));
    assert_ne!(made("render blinker -g 1", "a.png"), made("render blinker", "a.png"));
}

#[test]
fn a_picture_that_cannot_be_is_refused() {
    for (arguments, name, code, words) in [
        ("render glider", "a.jpg", 2, ".png, .gif or .apng"),
        ("render glider --cell-size 1/3", "a.png", 2, "power of 2"),
        ("render glider --delay 5", "a.gif", 2, "50ms"),
        ("render glider --frames 0", "a.gif", 2, "from 1 to"),
        ("render glider --cell-size 100000", "a.gif", 1, "700000 by 700000 pixels"),
    ] {
        let (exit, message) = made(arguments, name).unwrap_err();
        assert!(exit == code && message.contains(words), "{arguments}: {exit}, {message}");
    }
}

#[test]
fn an_svg_is_a_plot_with_labelled_axes() {
    let ensemble = "ensemble soup:16x16 -g 20 --runs 4 --order alpha=0.5";
    for (arguments, labels) in [
        ("run diehard -g 130", ["generation", "population", "120"]),
        ("run block -g 0", ["generation", "population", "4"]),
        ("run block -g 2^70 --every 2^68", ["generation", "population", "1e21"]),
        (
            &format!("{ensemble} --order alpha=0.7"),
            ["alpha, the chance that a cell updates", "0.6", "B3/S23"],
        ),
        (&format!("{ensemble} --order zigzag"), ["order", "zigzag", "alpha=0.5"]),
        (&format!("{ensemble} --series"), ["generation", "20", "B3/S23, alpha=0.5"]),
    ] {
        let svg = String::from_utf8(made(arguments, "a.svg").unwrap()).unwrap();
        assert!(
            labels.iter().all(|label| svg.lines().any(|line| line == *label)),
            "{arguments}: {svg}"
        );
    }
}

struct Server {
    zife: Child,
    host: String,
    token: String,
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new(ZIFE);
        command.args(["view", "--no-open"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut zife, mut url) = (command.stderr(Stdio::null()).spawn().unwrap(), String::new());
        BufReader::new(zife.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let parts: Vec<_> = url.split('/').collect();
        Self { zife, host: parts[2].into(), token: parts[3].into() }
    }

    /// The answer to a request in which HOST and TOKEN stand for the right ones.
    fn ask(&self, line: &str, headers: &str, body: &str) -> String {
        let request = format!("{line} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n{body}");
        let request = request.replace("HOST", &self.host).replace("TOKEN", &self.token);
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into()
    }

    fn post(&self, action: &str, body: &str) -> String {
        let headers = format!("Host: HOST\r\nContent-Length: {}", body.len());
        self.ask(&format!("POST /TOKEN/{action}"), &headers, body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.zife.kill().and_then(|()| self.zife.wait()).unwrap();
    }
}

#[test]
fn the_server_answers_only_its_own_page() {
    let server = Server::start();
    assert!(server.host.starts_with("127.0.0.1:") && server.token != Server::start().token);
    for (line, headers, status) in [
        ("GET /TOKEN/", "Host: HOST", "200"),
        ("POST /TOKEN/patterns", "Host: HOST\r\nOrigin: http://HOST", "200"),
        ("GET /", "Host: HOST", "403"),
        ("GET /TOKEN0/", "Host: HOST", "403"),
        ("GET /TOKEN/", "Host: example.test", "403"),
        ("POST /TOKEN/patterns", "Host: HOST\r\nOrigin: http://example.test", "403"),
        ("POST /TOKEN/patterns", "Host: HOST\r\nOrigin: null", "403"),
        ("GET /TOKEN/../Cargo.toml", "Host: HOST", "404"),
        ("POST /TOKEN/open/large", "Host: HOST\r\nContent-Length: 100000001", "413"),
    ] {
        assert_eq!(&server.ask(line, headers, "")[9..12], status, "{line}, {headers}");
    }
}

#[test]
fn a_request_cannot_name_a_file() {
    let (server, mut file) = (Server::start(), tempfile::NamedTempFile::new().unwrap());
    file.write_all(b"x = 9, y = 1\n9o!").unwrap();
    let path = file.path().to_str().unwrap();
    let commands = [serde_json::json!({"do": "pattern", "text": path})];
    let frame = serde_json::json!({"width": 9, "height": 9, "theme": "dark", "has": "", "commands": commands});
    assert!(server.post("frame", &frame.to_string()).contains("no file or built-in pattern"));
    assert_eq!(&server.post(&format!("open/{path}"), path)[9..12], "400");
    assert!(server.post("save/rle", "").contains("gosper-gun"));
}

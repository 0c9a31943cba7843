//! Waits on this machine's loopback address for the browser extension to send problems. A request
//! gets through only if an extension or a tool sent it, and never if a web page did.

use std::collections::HashMap;
use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{ensure, Context, Result};

use super::page::{Batch, Importer, Page, MOST_MIB};
use crate::present::console::Console;
use crate::support::text;

/// The extension sends to this port without being told to, and few other tools listen on it.
pub const USUAL_PORT: u16 = 10043;

/// The extension reads all the pages of a contest first, and then sends them in quick succession. So
/// after a pause this long, the rest will never come: their pages could not be read.
const LONGEST_GAP: Duration = Duration::from_secs(5);

/// Stores the problems that one click sends, and returns the commands to run next.
pub fn one_batch(port: u16, importer: &Importer, console: &Console) -> Result<Vec<String>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    let address = listener.local_addr()?;
    console.say(format_args!(
        "listening on {address}; open a problem or a contest, and click Competitive Companion"
    ))?;

    // How many problems each click has yet to send. A second click may come before the first is in.
    let mut outstanding = HashMap::new();
    let (mut next_commands, mut faults) = (Vec::new(), Vec::new());
    let mut deadline = None;
    listener.set_nonblocking(true)?;
    while let Some(mut stream) = accept(&listener, deadline)? {
        let Some(page) = receive(&mut stream) else { continue };
        let Batch { id, size } = page.batch.clone().unwrap_or(Batch { id: String::new(), size: 1 });
        ensure!(
            size <= 1 || importer.problem.is_none(),
            "a contest of {size} problems cannot go under one name; leave the name out"
        );
        match importer.store(&page) {
            Ok(command) => {
                reply(&mut stream, "200 OK");
                next_commands.push(command);
            }
            Err(error) => {
                reply(&mut stream, "500 Internal Server Error");
                faults.push(format!("{}: {error:#}", page.title));
            }
        }
        let left: &mut usize = outstanding.entry(id).or_insert(size);
        *left = left.saturating_sub(1);
        if outstanding.values().all(|&left| left == 0) {
            break;
        }
        deadline = Some(Instant::now() + LONGEST_GAP);
    }
    let missing: usize = outstanding.values().sum();
    if missing > 0 {
        let missing = text::counted(missing, "problem");
        faults
            .push(format!("{missing} of the contest did not arrive; send each from its own page"));
    }
    ensure!(faults.is_empty(), "not all could be stored:\n  {}", faults.join("\n  "));
    Ok(next_commands)
}

/// Waits for a connection. Gives `None` if the `deadline` passes first.
fn accept(listener: &TcpListener, deadline: Option<Instant>) -> Result<Option<TcpStream>> {
    loop {
        match listener.accept() {
            Ok((stream, _)) => {
                // On macOS and Windows, a connection inherits the listener's mode.
                stream.set_nonblocking(false)?;
                return Ok(Some(stream));
            }
            Err(error) if error.kind() != ErrorKind::WouldBlock => {
                return Err(error).context("cannot take a connection");
            }
            Err(_) if deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                return Ok(None)
            }
            Err(_) => sleep(Duration::from_millis(20)),
        }
    }
}

/// Reads one problem. Any other request is refused with a note, and the listening goes on.
fn receive(stream: &mut TcpStream) -> Option<Page> {
    let page = read_body(stream).transpose()?.and_then(|body| {
        let page = Page::parse(&body, "<request>");
        page.map_err(|error| Refusal::new("400 Bad Request", format!("{error:#}")))
    });
    if let Err(Refusal { status, why }) = &page {
        Console::note(&format!("a request is refused: {why}"));
        reply(stream, status);
    }
    page.ok()
}

const LONGEST_HEAD: usize = 16 << 10;
/// Requests are read one at a time, so one that stalls must not hold up the others for long.
const PATIENCE: Duration = Duration::from_secs(5);
/// A browser names the sender of each POST in the `Origin` header, which a page cannot change.
const EXTENSION_ORIGINS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

struct Refusal {
    /// The status line of the reply, such as `403 Forbidden`.
    status: &'static str,
    why: String,
}

impl Refusal {
    fn new(status: &'static str, why: impl Into<String>) -> Self {
        Self { status, why: why.into() }
    }
}

/// Returns `None` for a connection that says nothing. Browsers open such connections in advance.
fn read_body(stream: &mut TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    let deadline = Instant::now() + PATIENCE;
    let cut_short = || Refusal::new("400 Bad Request", "it is cut short");
    let mut bytes = Vec::new();
    let head = loop {
        if !read_more(stream, &mut bytes, deadline) {
            return if bytes.is_empty() { Ok(None) } else { Err(cut_short()) };
        }
        if let Some(head) = Head::parse(&bytes)? {
            break head;
        }
    };
    if head.body_length > MOST_MIB << 20 {
        return Err(Refusal::new("413 Content Too Large", format!("it is over {MOST_MIB} MiB")));
    }
    // The body is read even if it will be refused, since the sender would miss the reply otherwise.
    let end = head.length + head.body_length;
    while bytes.len() < end {
        if !read_more(stream, &mut bytes, deadline) {
            return Err(cut_short());
        }
    }
    match head.refusal {
        Some(refusal) => Err(refusal),
        None => Ok(Some(bytes[head.length..end].to_vec())),
    }
}

/// The extension waits only briefly and ignores the reply, so a failure to send it does not matter.
fn reply(stream: &mut TcpStream, status: &str) {
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(reply.as_bytes());
}

/// Returns whether more bytes came before the `deadline`.
fn read_more(stream: &mut TcpStream, bytes: &mut Vec<u8>, deadline: Instant) -> bool {
    let mut buffer = [0; 8192];
    let time_left = deadline.saturating_duration_since(Instant::now());
    let result = stream.set_read_timeout(Some(time_left)).and_then(|()| stream.read(&mut buffer));
    let count = result.unwrap_or(0);
    bytes.extend_from_slice(&buffer[..count]);
    count > 0
}

/// The request line and the headers.
struct Head {
    length: usize,
    body_length: usize,
    refusal: Option<Refusal>,
}

impl Head {
    /// Returns `None` if `bytes` are only the start of a head.
    fn parse(bytes: &[u8]) -> Result<Option<Self>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let length = match request.parse(bytes) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) if bytes.len() <= LONGEST_HEAD => return Ok(None),
            _ => return Err(Refusal::new("400 Bad Request", "its headers cannot be read")),
        };
        let header = |name: &str| {
            let found =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase())
        };
        let is_extension = |origin: &str| EXTENSION_ORIGINS.iter().any(|it| origin.starts_with(it));
        let body_length = header("content-length").and_then(|length| length.parse().ok());

        let refusal = if header("origin").is_some_and(|origin| !is_extension(&origin)) {
            Some(Refusal::new("403 Forbidden", "a web page sent it"))
        } else if request.method != Some("POST") {
            Some(Refusal::new("405 Method Not Allowed", "it is no POST"))
        } else if !header("content-type").is_some_and(|it| it.starts_with("application/json")) {
            // No page may send this type elsewhere without asking first, which is refused above.
            Some(Refusal::new("415 Unsupported Media Type", "its type is not application/json"))
        } else if body_length.is_none() {
            Some(Refusal::new("411 Length Required", "it does not state its length"))
        } else {
            None
        };
        Ok(Some(Self { length, body_length: body_length.unwrap_or(0), refusal }))
    }
}

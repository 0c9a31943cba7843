//! Reads one HTTP request, and lets it through only if a browser extension or a tool sent it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use super::companion::MOST_MIB;

const LONGEST_HEAD: usize = 16 << 10;
/// Requests are read one at a time, so one that stalls must not hold up the others for long.
const PATIENCE: Duration = Duration::from_secs(5);
/// A browser names the sender of each POST in the `Origin` header, which a page cannot change.
const EXTENSION_ORIGINS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub struct Refusal {
    /// The status line of the reply, such as `403 Forbidden`.
    pub status: &'static str,
    pub why: String,
}

impl Refusal {
    pub fn new(status: &'static str, why: impl Into<String>) -> Self {
        Self { status, why: why.into() }
    }
}

/// Returns `None` for a connection that says nothing. Browsers open such connections in advance.
pub fn read_body(stream: &mut TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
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
pub fn reply(stream: &mut TcpStream, status: &str) {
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

//! Waits on this machine's loopback address for the browser extension to send problems.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use anyhow::{ensure, Context, Result};

use super::companion::{Batch, Page};
use super::import::Importer;
use super::request::{self, Refusal};
use crate::present::console::Console;

/// The extension sends to this port without being told to, and few other tools listen on it.
pub const USUAL_PORT: u16 = 10043;

/// Stores the problems that one click sends, and returns the commands to run next.
pub fn one_batch(port: u16, importer: &Importer, console: &Console) -> Result<Vec<String>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    let address = listener.local_addr()?;
    console.say(format_args!(
        "listening on {address}; open a problem or a contest, and click Competitive Companion"
    ))?;

    // A second click may come before the first one's problems are all in.
    let mut outstanding = BTreeMap::new();
    let (mut next_commands, mut faults) = (Vec::new(), Vec::new());
    loop {
        let (mut stream, _) = listener.accept().context("cannot take a connection")?;
        let Some(page) = receive(&mut stream) else { continue };
        let Batch { id, size } = page.batch.clone().unwrap_or(Batch { id: String::new(), size: 1 });
        ensure!(
            size <= 1 || importer.problem.is_none(),
            "a contest of {size} problems cannot go under one name; leave the name out"
        );
        match importer.store(&page) {
            Ok(command) => {
                request::reply(&mut stream, "200 OK");
                next_commands.push(command);
            }
            Err(error) => {
                request::reply(&mut stream, "500 Internal Server Error");
                faults.push(format!("{}: {error:#}", page.title));
            }
        }
        let left: &mut usize = outstanding.entry(id).or_insert(size);
        *left = left.saturating_sub(1);
        if outstanding.values().all(|&left| left == 0) {
            break;
        }
    }
    ensure!(faults.is_empty(), "not all could be stored:\n  {}", faults.join("\n  "));
    Ok(next_commands)
}

/// Reads one problem. Any other request is refused with a note, and the listening goes on.
fn receive(stream: &mut TcpStream) -> Option<Page> {
    let page = request::read_body(stream).transpose()?.and_then(|body| {
        let page = Page::parse(&body, "<request>");
        page.map_err(|error| Refusal::new("400 Bad Request", format!("{error:#}")))
    });
    if let Err(Refusal { status, why }) = &page {
        Console::note(&format!("a request is refused: {why}"));
        request::reply(stream, status);
    }
    page.ok()
}

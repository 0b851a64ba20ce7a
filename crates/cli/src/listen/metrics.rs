//! The figures in Prometheus's text format, over as much HTTP as a scraper needs.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use roadseal::live::Activity;

use super::figures::Figures;
use super::station::Shared;

/// How long a client has to ask, and again to take the answer.
const PATIENCE: Duration = Duration::from_secs(2);
const LARGEST_REQUEST: usize = 8192;
/// The clients that are served at once, so that one that stalls does not hold up a scrape.
const THREADS: usize = 4;

/// Answers requests until the process ends. Returns the address.
pub fn serve(socket: TcpListener, shared: Arc<Shared>) -> io::Result<SocketAddr> {
    for _ in 0..THREADS {
        let (socket, shared) = (socket.try_clone()?, Arc::clone(&shared));
        std::thread::Builder::new()
            .name("roadseal-metrics".into())
            .spawn(move || {
                for client in socket.incoming() {
                    match client {
                        Ok(mut client) => _ = answer(&mut client, &shared),
                        // The process may be out of file descriptors for a while.
                        Err(_) => std::thread::sleep(PATIENCE / 20),
                    }
                }
            })?;
    }
    socket.local_addr()
}

fn answer(client: &mut TcpStream, shared: &Shared) -> io::Result<()> {
    let (started, mut request, mut len) = (Instant::now(), [0; LARGEST_REQUEST], 0);
    let is_whole = |text: &[u8]| {
        text.windows(3)
            .any(|end| matches!(end, b"\n\r\n" | [_, b'\n', b'\n']))
    };
    while !is_whole(&request[..len]) {
        // No time left is an error here.
        client.set_read_timeout(Some(PATIENCE.saturating_sub(started.elapsed())))?;
        match client.read(&mut request[len..])? {
            0 => return Ok(()),
            count => len += count,
        }
    }
    let mut words = request[..len].split(|byte| b" ?".contains(byte));
    let (method, path) = (
        words.next().unwrap_or_default(),
        words.next().unwrap_or_default(),
    );
    let (status, body) = match (method, path) {
        (b"GET" | b"HEAD", b"/metrics" | b"/") => (
            "200 OK",
            exposition(&shared.figures()).expect("a string takes any text"),
        ),
        (b"GET" | b"HEAD", _) => ("404 Not Found", "The metrics are at /metrics.\n".into()),
        _ => ("405 Method Not Allowed", "Use GET.\n".into()),
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n\
         Content-Length: {}\r\nAllow: GET, HEAD\r\nConnection: close\r\n\r\n{}",
        body.len(),
        if method == b"HEAD" { "" } else { &body },
    );
    client.set_write_timeout(Some(PATIENCE))?;
    client.write_all(response.as_bytes())
}

fn exposition(figures: &Figures) -> Result<String, fmt::Error> {
    let mut page = Page(String::new());
    let counters = [
        (
            "received",
            "Packets taken from the socket.",
            Some(figures.received),
        ),
        (
            "kernel_dropped",
            "Packets that the kernel dropped.",
            figures.kernel_drops,
        ),
        (
            "records_dropped",
            "Records that the output's reader had no time for.",
            figures.records_dropped,
        ),
        ("forwarded", "Accepted messages sent on.", figures.forwarded),
        (
            "forward_failures",
            "Accepted messages that could not be sent on.",
            figures.forwarded.map(|_| figures.unforwarded),
        ),
    ];
    for (name, help, count) in counters {
        page.family(
            &format!("{name}_total"),
            "counter",
            help,
            count.map(|count| (String::new(), count)),
        )?;
    }
    let verdicts = figures
        .verdicts
        .iter()
        .map(|(name, count)| (label("verdict", name), count));
    page.family("verdicts_total", "counter", "Packets by verdict.", verdicts)?;
    let reasons = figures
        .reasons
        .iter()
        .map(|(name, count)| (label("reason", name), count));
    page.family(
        "reasons_total",
        "counter",
        "Packets that were not accepted, by reason.",
        reasons,
    )?;

    let delays = &figures.delays;
    let bucket =
        |limit: &dyn Display, count: u64| (format!("_bucket{}", label("le", limit)), count as f64);
    let buckets = (4..=20)
        .map(|power| 1 << power)
        .map(|micros| bucket(&(micros as f64 / 1e6), delays.below(micros)));
    let totals = [
        bucket(&"+Inf", delays.count),
        ("_sum".into(), delays.sum.as_secs_f64()),
        ("_count".into(), delays.count as f64),
    ];
    page.family(
        "delay_seconds",
        "histogram",
        "From arrival to verdict, where the signature was checked.",
        buckets.chain(totals),
    )?;

    let sizes = [
        (
            "queued",
            "Packets that wait for their turns or certificates.",
            figures.queued,
        ),
        (
            "senders_above_limit",
            "Senders above a limit of rate or faults.",
            figures.suspect_count,
        ),
    ];
    for (name, help, size) in sizes {
        page.family(name, "gauge", help, [(String::new(), size)])?;
    }
    let gauges: [(_, _, Reading); _] = [
        ("input_rate", "Packets a second.", |it| it.rate),
        (
            "fault_ratio",
            "The share of recent signatures that were wrong.",
            |it| it.fault_rate,
        ),
        (
            "mean_delay_seconds",
            "The mean delay of recent signatures.",
            |it| it.delay.as_secs_f64(),
        ),
    ];
    for (name, help, value) in gauges {
        page.family(
            name,
            "gauge",
            help,
            [(String::new(), value(&figures.overall))],
        )?;
        let senders = figures
            .suspects
            .iter()
            .map(|it| (label("sender", it.sender), value(&it.activity)));
        page.family(
            &format!("sender_{name}"),
            "gauge",
            &format!("{help} For the worst senders above a limit."),
            senders,
        )?;
    }
    Ok(page.0)
}

type Reading = fn(&Activity) -> f64;

struct Page(String);

impl Page {
    /// Each sample is what follows the name, and a value.
    fn family(
        &mut self,
        name: &str,
        kind: &str,
        help: &str,
        samples: impl IntoIterator<Item = (String, impl Display)>,
    ) -> fmt::Result {
        writeln!(
            self.0,
            "# HELP roadseal_{name} {help}\n# TYPE roadseal_{name} {kind}"
        )?;
        samples
            .into_iter()
            .try_for_each(|(rest, value)| writeln!(self.0, "roadseal_{name}{rest} {value}"))
    }
}

/// The value is one of our own names or numbers, which needs no escaping.
fn label(name: &str, value: impl Display) -> String {
    format!("{{{name}=\"{value}\"}}")
}

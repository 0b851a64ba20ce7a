//! `roadseal listen`.
//!
//! The verifying thread never waits for anything but traffic. Other threads read the socket, write
//! the records and serve the metrics, and the main one does all else that could block: it reads
//! trust material and talks to the terminal.

mod arguments;
mod delays;
mod figures;
mod metrics;
mod output;
mod station;

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use roadseal::live::{Listener, Receiver};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

pub use self::arguments::Arguments;

use self::output::Output;
use self::station::{News, Shared, Station};
use crate::report::{Rows, Summary, print};
use crate::settings::{Format, report_trust};
use crate::text::printable;
use crate::udp::Sender;
use crate::{Status, complain};

/// How often the main thread looks for a signal, and redraws the status.
const TICK: Duration = Duration::from_millis(50);
/// The most news that waits for a slow standard error.
const NEWS: usize = 256;

pub fn run(arguments: &Arguments) -> Status {
    listen(arguments).unwrap_or_else(|error| {
        complain("error", printable(&error));
        Status::Unusable
    })
}

fn listen(arguments: &Arguments) -> Result<Status, String> {
    let settings = &arguments.settings;
    if arguments.forward.is_some() && !settings.has_trust() {
        return Err("--forward needs --trust or --pin: without them nothing is accepted".into());
    }
    let (shared, reload) = (Arc::<Shared>::default(), Arc::<AtomicBool>::default());
    catch_signals(&shared.stop, &reload).map_err(failed("catch signals"))?;

    let mut receiver = Receiver::new(settings.builder(true), arguments.deadline)
        .map_err(|error| error.to_string())?;
    if let Some(trust) = settings.read_trust().map_err(|error| error.to_string())? {
        report_trust(&receiver.set_trust(&trust), receiver.verifier().anchors());
    }
    let (backend, threads) = (receiver.verifier().backend(), receiver.verifier().threads());
    let forward = arguments.forward.map(|address| {
        let sender = Sender::new(address).and_then(|it| it.0.set_nonblocking(true).map(|()| it));
        sender.map_err(failed(format_args!("send to {address}")))
    });
    let metrics = arguments.metrics.map(|address| {
        TcpListener::bind(address).map_err(failed(format_args!("serve metrics at {address}")))
    });
    let (forward, metrics) = (forward.transpose()?, metrics.transpose()?);
    let (listener, name) = open(arguments)?;
    if let Some(socket) = metrics {
        let address =
            metrics::serve(socket, Arc::clone(&shared)).map_err(failed("serve metrics"))?;
        note(format_args!("metrics are at http://{address}/metrics"));
    }
    let output = Rows::new(settings.format, true).map(|rows| Output::start(rows, &name));
    let output = output.transpose().map_err(failed("start a thread"))?;
    note(format_args!("listening on {}", printable(&name)));

    let started = Instant::now();
    let (tell, news) = mpsc::sync_channel(NEWS);
    let station = Station::new(
        arguments, receiver, listener, forward, output, &shared, tell,
    );
    let ending = std::thread::scope(|scope| {
        let station = scope.spawn(|| station.run());
        attend(arguments, &shared, &reload, &news);
        station
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });

    let (tally, names) = (&ending.tally, &[printable(&name)]);
    let summary = Summary {
        tally,
        names,
        elapsed: ending.stopped - started,
        backend,
        threads,
    };
    let summary = format!("{summary}{}", ending.figures.account());
    // If the reader has gone there is nobody left to tell.
    _ = match settings.format {
        Format::Text => print(&summary),
        _ => io::stderr().write_all(summary.as_bytes()),
    };
    ending.failure.map_or(Ok(tally.status()), Err)
}

fn open(arguments: &Arguments) -> Result<(Listener, String), String> {
    match (arguments.udp, &arguments.interface) {
        (Some(address), _) => {
            let listener =
                Listener::udp(address).map_err(failed(format_args!("listen on {address}")))?;
            let name = listener.address().unwrap_or(address).to_string();
            Ok((listener, name))
        }
        (None, name) => {
            let name = name.clone().expect("clap demands a source");
            let listener = Listener::interface(&name).map_err(|error| {
                let advice = match error.kind() {
                    ErrorKind::PermissionDenied => ": run as root, or give the command CAP_NET_RAW",
                    _ => "",
                };
                format!("cannot listen on interface {name}: {error}{advice}")
            })?;
            Ok((listener, name))
        }
    }
}

fn catch_signals(stop: &Arc<AtomicBool>, reload: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        // A second one ends the process at once.
        flag::register_conditional_default(signal, Arc::clone(stop))?;
        flag::register(signal, Arc::clone(stop))?;
    }
    flag::register(SIGHUP, Arc::clone(reload)).map(drop)
}

/// Passes on what the station has to say, and reloads trust for it, until it ends.
fn attend(
    arguments: &Arguments,
    shared: &Shared,
    reload: &AtomicBool,
    news: &mpsc::Receiver<News>,
) {
    // Records on the terminal show the traffic themselves.
    let hidden = arguments.settings.format != Format::Text && io::stdout().is_terminal();
    let status = if hidden {
        ProgressBar::hidden()
    } else {
        ProgressBar::no_length()
    };
    let style = ProgressStyle::with_template("{wide_msg}").expect("a valid template");
    let status = status
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    loop {
        match news.recv_timeout(TICK) {
            Ok(News::Warning(words)) => status.suspend(|| complain("warning", words)),
            Ok(News::Reloaded { warnings, anchors }) => status.suspend(|| {
                report_trust(&warnings, anchors);
                note(format_args!(
                    "reloaded the trust material: {anchors} anchor(s)"
                ));
            }),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if reload.swap(false, Ordering::Relaxed) {
            match arguments.settings.read_trust() {
                Ok(Some(trust)) => shared.offer(trust),
                Ok(None) => status.suspend(|| complain("warning", "there is no --trust to reload")),
                Err(error) => status.suspend(|| {
                    let error = printable(&error.to_string());
                    complain(
                        "warning",
                        format_args!(
                            "the old trust material stays, as the new cannot be read: {error}"
                        ),
                    );
                }),
            }
        }
        if !status.is_hidden() {
            status.set_message(shared.figures().status().to_string());
        }
    }
}

fn failed(doing: impl Display) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot {doing}: {error}")
}

fn note(words: impl Display) {
    let _ = writeln!(io::stderr(), "roadseal: {words}");
}

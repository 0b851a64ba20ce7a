//! Writing results so that a failure or an interrupt leaves nothing half done.

use std::error::Error;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use roadseal::pki::Pki;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tempfile::TempPath;

use crate::text::printable;
use crate::{Status, complain};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A file that appears, or replaces another, only when it is finished. Standard output, a device or
/// a pipe is written as it goes.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write>>,
    staged: Option<(File, TempPath, PathBuf)>,
    /// Set only while there is a staged file to remove. Otherwise a signal ends the process at once.
    stop: Arc<AtomicBool>,
}

impl Output {
    /// Opens `path`, which must not be a file of `pki`.
    pub fn create(path: &Path, pki: &Pki, binary: bool) -> Result<Self> {
        let (name, mut staged) = (name(path, "standard output"), None);
        let mut stop = Arc::default();
        let failed = |error| format!("cannot write {name}: {error}");
        let sink: Box<dyn Write> = if is_dash(path) {
            if binary && io::stdout().is_terminal() {
                return Err("the output is binary: name a file, or redirect it".into());
            }
            Box::new(io::stdout())
        } else if pki.owns(path) {
            return Err(format!("{name} belongs to the PKI: write the output elsewhere").into());
        } else if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
            Box::new(File::create(path).map_err(failed)?)
        } else {
            stop = interrupt()?;
            let (file, ..) = staged.insert(stage(path).map_err(failed)?);
            Box::new(file.try_clone().map_err(failed)?)
        };
        let writer = BufWriter::with_capacity(1 << 16, sink);
        Ok(Self {
            name,
            writer,
            staged,
            stop,
        })
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(format!("interrupted; {} was not written", self.name).into());
        }
        write(&mut self.writer).map_err(|error| self.failed(error))
    }

    /// Does all that a full disk can make fail.
    pub fn flush(&mut self) -> Result<()> {
        self.write(Write::flush)?;
        let synced = self
            .staged
            .iter()
            .try_for_each(|(file, ..)| file.sync_all());
        synced.map_err(|error| self.failed(error))
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        match self.staged.take() {
            Some((_, staged, path)) => staged
                .persist(path)
                .map_err(|error| self.failed(error.error)),
            None => Ok(()),
        }
    }

    fn failed(&self, error: io::Error) -> Box<dyn Error> {
        Box::new(io::Error::new(
            error.kind(),
            format!("cannot write {}: {error}", self.name),
        ))
    }
}

/// A flag that a request to stop sets, in place of ending the process.
pub fn interrupt() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register(signal, stop.clone())?;
    }
    // Past a limit on file size a write then fails, as it does on a full disk.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(stop)
}

/// The exit status of a command, after its error has been reported.
pub fn conclude(result: Result<()>) -> Status {
    let Err(error) = result else {
        return Status::Success;
    };
    // A reader such as `head` has seen enough.
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return Status::Success;
    }
    complain("error", printable(&error.to_string()));
    match error.downcast_ref() {
        Some(roadseal::sign::Error::Refused(_)) => Status::CheckFailed,
        _ => Status::Unusable,
    }
}

/// Writes a line about work that is done, so a failure to write it changes nothing.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", printable(&line.to_string()));
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn same_file(one: &Path, other: &Path) -> bool {
    let special = |path| is_dash(path) || fs::metadata(path).is_ok_and(|it| !it.is_file());
    !special(one)
        && !special(other)
        && resolve(one).is_ok_and(|one| resolve(other).is_ok_and(|other| one == other))
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What a message calls `path`.
pub fn name(path: &Path, dash: &str) -> String {
    if is_dash(path) {
        dash.into()
    } else {
        path.display().to_string()
    }
}

fn stage(path: &Path) -> io::Result<(File, TempPath, PathBuf)> {
    let path = resolve(path)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().unwrap_or(&path);
    let (file, staged) = builder
        .prefix(".roadseal-")
        .tempfile_in(folder)?
        .into_parts();
    if let Ok(old) = fs::metadata(&path) {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, staged, path))
}

/// The absolute path, with links followed.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

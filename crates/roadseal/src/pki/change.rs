//! Changing a folder whole or not at all.
//!
//! Files are written and synced in a hidden folder on the same disk, and only then renamed into
//! place. A full disk or an interrupt therefore strikes while nothing has changed yet.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::{TempDir, TempPath};

use super::folder::{PRIVATE, STATE};
use super::state::State;
use super::{Error, Pki, fail};
use crate::sign::SoftwareKey;

/// How the hidden folder's name starts.
pub const STAGING: &str = ".roadseal-";

/// Files that are waiting to go into a PKI. Dropping it discards them.
pub struct Change<'a> {
    folder: &'a Path,
    interrupt: &'a AtomicBool,
    staging: TempDir,
    /// Dropped after `staging`, which may lie in them.
    _ancestors: Ancestors,
    /// Whether `staging` is to become the folder itself.
    whole: bool,
    /// Relative to the folder.
    added: Vec<PathBuf>,
    replaced: Vec<PathBuf>,
}

impl<'a> Change<'a> {
    pub fn new(Pki { folder, interrupt }: &'a Pki) -> Result<Self, Error> {
        let whole = !folder.exists();
        let place = if whole { parent(folder) } else { folder };
        let missing = place.ancestors().take_while(|folder| !folder.exists());
        let _ancestors = Ancestors(missing.map(Into::into).collect());
        let staging = fs::create_dir_all(place)
            .and_then(|()| tempfile::Builder::new().prefix(STAGING).tempdir_in(place))
            .map_err(Error::io("write in", place))?;
        Ok(Self {
            folder,
            interrupt,
            staging,
            _ancestors,
            whole,
            added: Vec::new(),
            replaced: Vec::new(),
        })
    }

    /// Adds a certificate and its key, neither of which may exist yet.
    pub fn add(
        &mut self,
        files: &Pair,
        certificate: &[u8],
        key: Option<&SoftwareKey>,
    ) -> Result<(), Error> {
        // The key first: a certificate in the pool is never seen without it.
        if let Some(key) = key {
            self.stage(&files.key, key.to_pem().as_bytes(), true)?;
            self.added.push(files.key.clone());
        }
        self.stage(&files.certificate, certificate, false)?;
        self.added.push(files.certificate.clone());
        Ok(())
    }

    /// Adds a list, or replaces its last issue.
    pub fn put_list(&mut self, name: &Path, list: &[u8]) -> Result<(), Error> {
        self.stage(name, list, false)?;
        if self.folder.join(name).exists() {
            self.replaced.push(name.into());
        } else {
            self.added.push(name.into());
        }
        Ok(())
    }

    /// Makes the change, and with it stores `state`.
    pub fn commit(mut self, state: &State) -> Result<(), Error> {
        self.stage(STATE.as_ref(), &state.encode(), true)?;
        self.check_interrupt()?;
        if self.whole {
            // A trailing `/.` would keep the path from being created.
            let folder: PathBuf = self.folder.components().collect();
            fs::rename(self.staging.path(), &folder).map_err(Error::io("create", &folder))?;
            self.staging.disable_cleanup(true);
            sync(parent(&folder));
            return Ok(());
        }
        // The state goes in before a list is replaced, since the next list is made from it.
        self.replaced.insert(0, STATE.into());
        let mut created = Vec::new();
        let moved = self.move_in(&mut created);
        if moved.is_err() {
            for path in created.iter().rev() {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
        }
        moved
    }

    fn move_in(&self, created: &mut Vec<PathBuf>) -> Result<(), Error> {
        let mut folders = vec![self.folder.to_owned()];
        for name in &self.added {
            let path = self.folder.join(name);
            let folder = parent(&path).to_owned();
            if !folder.exists() {
                create_folder(&folder).map_err(Error::io("create", &folder))?;
                created.push(folder.clone());
            }
            TempPath::try_from_path(self.staging.path().join(name))
                .and_then(|staged| Ok(staged.persist_noclobber(&path)?))
                .map_err(Error::io("create", &path))?;
            created.push(path);
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        for name in &self.replaced {
            let path = self.folder.join(name);
            fs::rename(self.staging.path().join(name), &path).map_err(Error::io("write", &path))?;
            folders.push(parent(&path).into());
        }
        folders.iter().for_each(|folder| sync(folder));
        Ok(())
    }

    fn stage(&self, name: &Path, bytes: &[u8], secret: bool) -> Result<(), Error> {
        self.check_interrupt()?;
        let path = self.staging.path().join(name);
        let write = || {
            create_folder(parent(&path))?;
            let mut options = OpenOptions::new();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if secret { 0o600 } else { 0o666 },
            );
            let mut file = options.write(true).create_new(true).open(&path)?;
            file.write_all(bytes)?;
            file.sync_all()
        };
        write().map_err(Error::io("write", &self.folder.join(name)))
    }

    fn check_interrupt(&self) -> Result<(), Error> {
        if self.interrupt.load(Ordering::Relaxed) {
            fail!("interrupted; {} is as it was", self.folder.display());
        }
        Ok(())
    }
}

/// Folders that were made to hold a new PKI, innermost first. Those left empty are removed again.
struct Ancestors(Vec<PathBuf>);

impl Drop for Ancestors {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// The names of a certificate and its key, relative to the PKI's folder.
pub struct Pair {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

/// The folder that holds `path`.
pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(".".as_ref())
}

fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    if path.ends_with(PRIVATE) {
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    }
    builder.recursive(true).create(path)
}

/// Makes a folder's entries survive a power cut, where the system can.
fn sync(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

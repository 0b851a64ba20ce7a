//! Pages in a headless Chromium that can reach no host.

use std::path::Path;
use std::process::Command;

const OPTIONS: &str = "--headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run \
    --no-proxy-server --enable-logging=stderr --allow-file-access-from-files --dump-dom";

/// The page's document once it has loaded. The browser's profile goes beside the page.
///
/// # Panics
///
/// Chromium is missing, or the page writes to its console.
pub fn render(page: &Path) -> String {
    let output = Command::new("chromium")
        .args(OPTIONS.split(' '))
        .arg("--host-resolver-rules=MAP * ~NOTFOUND")
        .arg(format!(
            "--user-data-dir={}",
            page.with_extension("profile").display()
        ))
        .arg(page)
        .output()
        .expect("chromium is installed");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && !log.contains(":CONSOLE"),
        "{log}"
    );
    String::from_utf8_lossy(&output.stdout).into()
}

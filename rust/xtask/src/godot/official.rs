//! Downloads Godot's official release into the cache and verifies its checksum.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use sha2::{Digest, Sha512};
use ureq::{Agent, Proxy};

use crate::paths;

const VERSION: &str = "4.6.3-stable";
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
/// Names a server to use in place of [`RELEASES`].
const MIRROR_VARIABLE: &str = "SUNDER_GODOT_MIRROR";
const CHECKSUMS: &str = "SHA512-SUMS.txt";
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(3600);
/// Without a terminal, progress is a line for this many bytes.
const PROGRESS_STEP: u64 = 10 << 20;

pub struct Release {
    archive: String,
    executable_in_archive: String,
}

impl Release {
    pub fn for_platform(os: &str, arch: &str) -> Result<Self> {
        let name = |platform: &str| format!("Godot_v{VERSION}_{platform}");
        // On Windows only the console executable writes to a pipe.
        let (archive, executable_in_archive) = match (os, arch) {
            ("linux", "x86_64") => (name("linux.x86_64.zip"), name("linux.x86_64")),
            ("linux", "aarch64") => (name("linux.arm64.zip"), name("linux.arm64")),
            ("windows", "x86_64") => (name("win64.exe.zip"), name("win64_console.exe")),
            ("windows", "aarch64") => (name("windows_arm64.exe.zip"), name("windows_arm64_console.exe")),
            ("macos", _) => (name("macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".to_owned()),
            _ => bail!("Godot has no official release for {os} on {arch}"),
        };
        Ok(Self { archive, executable_in_archive })
    }

    pub fn executable(&self, cache: &Path) -> PathBuf {
        folder(cache).join(&self.executable_in_archive)
    }

    pub fn fetch(&self, cache: &Path) -> Result<PathBuf> {
        let server = std::env::var(MIRROR_VARIABLE).unwrap_or_else(|_| RELEASES.to_owned());
        self.fetch_from(server.trim_end_matches('/'), Proxy::try_from_env(), cache)
    }

    fn fetch_from(&self, server: &str, proxy: Option<Proxy>, cache: &Path) -> Result<PathBuf> {
        let agent = Agent::config_builder()
            .proxy(proxy)
            .timeout_connect(Some(RESPONSE_TIMEOUT))
            .timeout_global(Some(DOWNLOAD_TIMEOUT))
            .build()
            .new_agent();
        let url = format!("{server}/{VERSION}/{CHECKSUMS}");
        let checksums = agent
            .get(&url)
            .call()
            .and_then(|mut response| response.body_mut().read_to_string())
            .with_context(|| format!("cannot download {url}"))?;
        let expected =
            self.checksum_in(&checksums).with_context(|| format!("{url} lacks {}", self.archive))?;

        let url = format!("{server}/{VERSION}/{}", self.archive);
        let mut archive = tempfile::tempfile_in(cache)?;
        let actual =
            download(&agent, &url, &mut archive).with_context(|| format!("cannot download {url}"))?;
        ensure!(actual.eq_ignore_ascii_case(expected), "{url} has the checksum {actual}, not {expected}");
        self.unpack(archive, cache).with_context(|| format!("cannot unpack {}", self.archive))?;
        Ok(self.executable(cache))
    }

    fn checksum_in<'a>(&self, checksums: &'a str) -> Option<&'a str> {
        checksums
            .lines()
            .filter_map(|line| line.split_once(' '))
            .find(|(_, file)| file.trim().trim_start_matches('*') == self.archive)
            .map(|(checksum, _)| checksum)
    }

    /// The release appears in the cache whole or not at all.
    fn unpack(&self, archive: File, cache: &Path) -> Result<()> {
        let staging = tempfile::tempdir_in(cache)?;
        let staged = folder(staging.path());
        zip::ZipArchive::new(archive)?.extract(&staged)?;
        let executable = self.executable(staging.path());
        ensure!(executable.is_file(), "it holds no {}", self.executable_in_archive);
        #[cfg(unix)]
        fs::set_permissions(executable, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        paths::remove_folder(&folder(cache))?;
        Ok(fs::rename(staged, folder(cache))?)
    }
}

fn folder(cache: &Path) -> PathBuf {
    cache.join(format!("godot-{VERSION}"))
}

/// Returns the SHA-512 of what it wrote, in hexadecimal.
fn download(agent: &Agent, url: &str, file: &mut File) -> Result<String> {
    eprintln!("Downloading {url}");
    let body = agent.get(url).call()?.into_body();
    let progress = body.content_length().map_or_else(ProgressBar::no_length, ProgressBar::new);
    progress.set_style(ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}, {eta} left")?);
    let mut reader = body.into_reader();
    let mut hasher = Sha512::new();
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = reader.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
        file.write_all(&buffer[..count])?;
        let steps_before = progress.position() / PROGRESS_STEP;
        progress.inc(count as u64);
        if progress.position() / PROGRESS_STEP > steps_before && !io::stderr().is_terminal() {
            eprintln!("  {}", HumanBytes(progress.position()));
        }
    }
    progress.finish_and_clear();
    Ok(hex::encode(hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Cursor};
    use std::net::TcpListener;

    use super::*;

    struct Server {
        archive_name: String,
        archive: Vec<u8>,
        checksums: String,
        withheld_bytes: usize,
    }

    impl Server {
        fn offering(archive_name: &str, file: &str) -> Self {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            zip.start_file(file, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(b"engine").unwrap();
            let archive = zip.finish().unwrap().into_inner();
            let checksum = hex::encode(Sha512::digest(&archive));
            let checksums = format!("00  other.zip\n{checksum}  {archive_name}\n");
            Self { archive_name: archive_name.to_owned(), archive, checksums, withheld_bytes: 0 }
        }

        fn start(self) -> String {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let url = format!("http://{}", listener.local_addr().unwrap());
            std::thread::spawn(move || {
                for mut stream in listener.incoming().flatten() {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                    let asks_for = |file: &str| request[0].starts_with(&format!("GET /{VERSION}/{file} "));
                    let (status, body, withheld) = if asks_for(CHECKSUMS) {
                        ("200 OK", self.checksums.as_bytes(), 0)
                    } else if asks_for(&self.archive_name) {
                        ("200 OK", &self.archive[..], self.withheld_bytes)
                    } else {
                        ("404 Not Found", &[][..], 0)
                    };
                    let length = body.len();
                    let head =
                        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
                    stream.write_all(&[head.as_bytes(), &body[..length - withheld]].concat()).unwrap();
                }
            });
            url
        }
    }

    #[test]
    fn each_platform_gets_its_executable() {
        for (os, archive, executable) in [
            ("linux", "Godot_v4.6.3-stable_linux.x86_64.zip", "Godot_v4.6.3-stable_linux.x86_64"),
            ("windows", "Godot_v4.6.3-stable_win64.exe.zip", "Godot_v4.6.3-stable_win64_console.exe"),
            ("macos", "Godot_v4.6.3-stable_macos.universal.zip", "Godot.app/Contents/MacOS/Godot"),
        ] {
            let cache = tempfile::tempdir().unwrap();
            let url = Server::offering(archive, executable).start();
            let path =
                Release::for_platform(os, "x86_64").unwrap().fetch_from(&url, None, cache.path()).unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"engine");
            assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 1);
            assert!(!cfg!(unix) || which::which(path).is_ok());
        }
    }

    #[test]
    fn a_failed_download_leaves_nothing_in_the_cache() {
        let release = Release::for_platform("linux", "x86_64").unwrap();
        let good = || Server::offering(&release.archive, &release.executable_in_archive);
        for (server, reason) in [
            (Server { checksums: format!("{:0128}  {}", 0, release.archive), ..good() }, "has the checksum"),
            (Server { checksums: String::new(), ..good() }, "lacks"),
            (Server { withheld_bytes: 40, ..good() }, "cannot download"),
            (Server { archive_name: "other.zip".into(), ..good() }, "404"),
            (Server::offering(&release.archive, "readme.txt"), "holds no"),
        ] {
            let cache = tempfile::tempdir().unwrap();
            let error = format!("{:#}", release.fetch_from(&server.start(), None, cache.path()).unwrap_err());
            assert!(error.contains(reason), "{error}");
            assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0, "{reason}");
        }
    }
}

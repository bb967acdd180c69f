//! Downloads from the Hugging Face hub, into the cache that the hub's own clients use.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::config::RedirectAuthHeaders;
use ureq::http::{HeaderMap, HeaderValue};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Proxy, ProxyBuilder};

use crate::error::{Error, Result, failure, in_file, require};

/// The file of a model's settings.
pub const CONFIG: &str = "config.json";
/// The file of a model's weights.
pub const WEIGHTS: &str = "model.safetensors";
/// How long the hub may stay silent, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const TIMEOUT_SECONDS: u64 = 30;
const MAX_REDIRECTS: u32 = 10;

/// How far the download of one file has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The file's name.
    pub file: &'static str,
    /// Bytes received.
    pub done: u64,
    /// Bytes in all, if the server said.
    pub total: Option<u64>,
}

/// Hears how a download goes, and stops it with an error.
pub type Listener<'a> = &'a mut dyn FnMut(Progress) -> Result<()>;

/// A hub and the local cache of its models.
#[derive(Debug, Clone)]
pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    /// Where a user with no network puts a model's files, under its name.
    by_hand: PathBuf,
    offline: bool,
    timeout: Duration,
    /// The user's token as a header, which never prints.
    authorization: Option<HeaderValue>,
    proxy: Option<Proxy>,
}

impl Hub {
    /// The hub that the environment names: see [`Hub::from_variables`].
    pub fn from_env() -> Self {
        Self::from_variables(&|name| std::env::var(name).ok())
    }

    /// Reads `HF_ENDPOINT`, `HF_HUB_OFFLINE`, `HF_HUB_DOWNLOAD_TIMEOUT`, and for the cache the first of
    /// `HF_HUB_CACHE`, `HF_HOME` and `XDG_CACHE_HOME`. The token is `HF_TOKEN`, or else the one that `hf auth login` stored.
    /// `OSTEND_MODELS_DIR` moves the folder that is looked in first.
    pub fn from_variables(lookup: &dyn Fn(&str) -> Option<String>) -> Self {
        let variable = |name| lookup(name).filter(|value| !value.is_empty());
        let home = std::env::home_dir().unwrap_or_default();
        let folder = |name| {
            variable(name).map(|path| path.strip_prefix("~/").map_or(PathBuf::from(&path), |rest| home.join(rest)))
        };
        let caches = folder("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
        let hub_home = folder("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.parse::<u32>().ok());
        let is_set =
            |name| variable(name).is_some_and(|text| matches!(&*text.to_lowercase(), "1" | "on" | "yes" | "true"));
        let stored = || std::fs::read_to_string(folder("HF_TOKEN_PATH").unwrap_or_else(|| hub_home.join("token"))).ok();
        let token = variable("HF_TOKEN").or_else(|| variable("HUGGING_FACE_HUB_TOKEN")).or_else(stored);
        let token = token.filter(|it| !it.trim().is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN"));
        let mut authorization = token.and_then(|it| HeaderValue::try_from(format!("Bearer {}", it.trim())).ok());
        authorization.iter_mut().for_each(|it| it.set_sensitive(true));
        Self {
            authorization,
            proxy: proxy(&endpoint, lookup),
            endpoint: endpoint.trim_end_matches('/').into(),
            cache: folder("HF_HUB_CACHE").unwrap_or_else(|| hub_home.join("hub")),
            by_hand: folder("OSTEND_MODELS_DIR").unwrap_or_else(|| caches.join("ostend").join("models")),
            offline: is_set("HF_HUB_OFFLINE"),
            timeout: Duration::from_secs(seconds.map_or(TIMEOUT_SECONDS, u64::from)),
        }
    }

    /// The folder that holds a model's `config.json` and `model.safetensors`. A cached model needs no network.
    pub fn model(&self, model: &str, progress: Listener) -> Result<PathBuf> {
        self.files(model, &[CONFIG, WEIGHTS], progress)
    }

    /// The same for any files of a model.
    pub fn files(&self, model: &str, files: &[&'static str], progress: Listener) -> Result<PathBuf> {
        require(model.split('/').all(is_name), || format!("{model:?} is not the name of a model on the hub"))?;
        let root = self.cache.join(format!("models--{}", model.replace('/', "--")));
        let snapshot = |commit: &str| root.join("snapshots").join(commit);
        let main = root.join("refs").join("main");
        let known = std::fs::read_to_string(&main).map(|commit| commit.trim().to_owned()).ok();
        let mut folders = [self.by_hand.join(model)].into_iter().chain(known.as_deref().map(snapshot));
        if let Some(folder) = folders.find(|folder| files.iter().all(|file| folder.join(file).is_file())) {
            return Ok(folder);
        }
        let download = Download { hub: self, model, files, root: &root };
        if self.offline {
            return Err(download.failed(format!("HF_HUB_OFFLINE is set, and it is not in {}", self.cache.display())));
        }
        // All files come from one commit, even if the branch moves meanwhile.
        let commit = known.map_or_else(|| download.describe("main", CONFIG).map(|(commit, _)| commit), Ok)?;
        for &file in files {
            let path = snapshot(&commit).join(file);
            if !path.is_file() {
                download.fetch(&commit, file, &path, progress)?;
            }
        }
        write_whole(&main, commit.as_bytes())?;
        Ok(snapshot(&commit))
    }
}

/// The folder of a model of the environment's hub. `control` hears of any download.
pub fn fetch(model: &str, control: &ostend_base::Control) -> Result<PathBuf> {
    fetch_files(model, &[CONFIG, WEIGHTS], control)
}

/// The same for any files of a model.
pub fn fetch_files(model: &str, files: &[&'static str], control: &ostend_base::Control) -> Result<PathBuf> {
    let mut is_told = false;
    Hub::from_env().files(model, files, &mut |Progress { file, done, total }| {
        if let Some(total) = total.filter(|_| file == WEIGHTS && !std::mem::replace(&mut is_told, true)) {
            control.note(format_args!("downloading {model} ({} MB), once", total.div_ceil(1_000_000)));
        }
        control.progress("downloading", done, total);
        control.check()
    })
}

/// How every request of Ostend's is secured: by the certificates that the system trusts.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but the other provider is a long C build")]
pub fn tls() -> TlsConfig {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider).build()
}

/// The proxy for an address, as curl and the hub's own client choose it: that of its scheme, or else `ALL_PROXY`. ureq would take
/// the first that is set, whatever the scheme.
pub fn proxy(address: &str, lookup: &dyn Fn(&str) -> Option<String>) -> Option<Proxy> {
    let variable = |kind: &str| {
        let name = format!("{kind}_proxy");
        [name.to_lowercase(), name.to_uppercase()].iter().find_map(|it| lookup(it).filter(|it| !it.is_empty()))
    };
    let given = Proxy::new(&variable(address.split(':').next()?).or_else(|| variable("all"))?).ok()?;
    let mut proxy = Proxy::builder(given.protocol()).host(given.host()).port(given.port());
    proxy = given.username().into_iter().fold(proxy, ProxyBuilder::username);
    proxy = given.password().into_iter().fold(proxy, ProxyBuilder::password);
    let exempt = variable("no").unwrap_or_default();
    // A bare domain stands for those under it too.
    let exempt = exempt.split(',').map(str::trim).filter(|it| !it.is_empty());
    exempt.fold(proxy, |proxy, host| proxy.no_proxy(host).no_proxy(&format!(".{host}"))).build().ok()
}

/// Whether text is safe as one part of a path or address.
fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
}

struct Download<'a> {
    hub: &'a Hub,
    model: &'a str,
    files: &'a [&'static str],
    root: &'a Path,
}

impl Download<'_> {
    fn failed(&self, reason: impl std::fmt::Display) -> Error {
        let (model, files, folder) = (self.model, self.files.join(", "), self.hub.by_hand.join(self.model));
        failure(format!(
            "cannot download {model}: {reason}. Without a network, copy its files ({files}) from \
             https://huggingface.co/{model} into a folder at {}, or set HF_ENDPOINT to a mirror",
            folder.display()
        ))
    }

    fn address(&self, revision: &str, file: &str) -> String {
        format!("{}/{}/resolve/{revision}/{file}", self.hub.endpoint, self.model)
    }

    fn agent(&self, redirects: u32) -> ureq::Agent {
        ureq::Agent::config_builder()
            .tls_config(tls())
            .proxy(self.hub.proxy.clone())
            .max_redirects(redirects)
            // The store that large files come from must not learn the token.
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(self.hub.timeout))
            .timeout_per_read(Some(self.hub.timeout))
            .build()
            .new_agent()
    }

    fn signed<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        self.hub.authorization.iter().fold(request, |request, value| request.header("authorization", value))
    }

    fn refused(&self, error: ureq::Error) -> Error {
        match (&error, &self.hub.authorization) {
            (ureq::Error::StatusCode(401 | 403), None) => {
                self.failed(format!("{error}; check its name, and if it is private or gated, set HF_TOKEN"))
            }
            (ureq::Error::StatusCode(401 | 403), Some(_)) => {
                self.failed(format!("{error}; check its name, and that HF_TOKEN gives access to it"))
            }
            _ => self.failed(error),
        }
    }

    /// A file's commit, and the name of its content: for a large file, its SHA-256.
    ///
    /// The hub describes a file in its own reply, which for most files redirects to a store that does not.
    fn describe(&self, revision: &str, file: &str) -> Result<(String, String)> {
        let mut address = self.address(revision, file);
        for _ in 0..MAX_REDIRECTS {
            let reply = self.signed(self.agent(0).head(&address)).call().map_err(|error| self.refused(error))?;
            let etag = header(reply.headers(), "x-linked-etag")
                .or_else(|| header(reply.headers(), "etag").filter(|_| reply.status().is_success()));
            if let Some(found) = header(reply.headers(), "x-repo-commit").zip(etag) {
                return Ok(found);
            }
            // A model that was renamed lies elsewhere on the same hub.
            let origin = String::from_iter(self.hub.endpoint.split_inclusive('/').take(3));
            let (origin, next) =
                (origin.trim_end_matches('/'), reply.headers().get("location").and_then(|it| it.to_str().ok()));
            let Some(path) = next.map(|it| it.strip_prefix(origin).unwrap_or(it)).filter(|it| it.starts_with('/'))
            else {
                break;
            };
            address = format!("{origin}{path}");
        }
        Err(self.failed("the server does not answer as a model hub does"))
    }

    fn fetch(&self, commit: &str, file: &'static str, path: &Path, progress: Listener) -> Result<()> {
        let (_, etag) = self.describe(commit, file)?;
        let blob = self.root.join("blobs").join(&etag);
        if !blob.is_file() {
            self.store(&self.address(commit, file), file, &etag, progress)?;
        }
        let folder = parent(path)?;
        #[cfg(unix)]
        let linked = std::os::unix::fs::symlink(Path::new("../../blobs").join(&etag), path);
        #[cfg(not(unix))]
        let linked = std::fs::hard_link(&blob, path);
        match linked {
            // Another process may have fetched the same file meanwhile.
            Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(in_file(folder)(error)),
            _ => Ok(()),
        }
    }

    /// Makes a blob. What has arrived stays beside it under the name that the hub's clients use, so any can go on.
    fn store(&self, address: &str, file: &'static str, etag: &str, progress: Listener) -> Result<()> {
        let blob = self.root.join("blobs").join(etag);
        let path = &parent(&blob)?.join(format!("{etag}.incomplete"));
        let open = File::options().read(true).append(true).create(true).open(path);
        let mut partial = open.and_then(|it| it.lock().map(|()| it)).map_err(in_file(path))?;
        // Another process may have held the lock.
        if blob.is_file() {
            drop(std::fs::remove_file(path));
            return Ok(());
        }
        let length = |partial: &File| partial.metadata().map(|it| it.len()).map_err(in_file(path));
        let mut had = length(&partial)?;
        while let Some(error) =
            self.extend(address, (&mut partial, path), Progress { file, done: had, total: None }, progress)?
        {
            let before = std::mem::replace(&mut had, length(&partial)?);
            if had <= before {
                return Err(self.failed(format!("{file} broke off ({error}), and a new run goes on from there")));
            }
        }
        let mut hash = Sha256::new();
        let read =
            partial.sync_all().and_then(|()| partial.rewind()).and_then(|()| std::io::copy(&mut partial, &mut hash));
        read.map_err(in_file(path))?;
        if etag.len() == 64 && format!("{:x}", hash.finalize()) != etag {
            std::fs::remove_file(path).map_err(in_file(path))?;
            return Err(self.failed(format!("{file} arrived damaged")));
        }
        std::fs::rename(path, &blob).map_err(in_file(&blob))
    }

    /// Adds the rest of a file to its start. It gives the fault that broke the transfer off, if one did.
    fn extend(
        &self,
        address: &str,
        (partial, path): (&mut File, &Path),
        mut state: Progress,
        progress: Listener,
    ) -> Result<Option<std::io::Error>> {
        const PARTIAL_CONTENT: u16 = 206;
        const NOTHING_LEFT: u16 = 416;
        let request = self.signed(self.agent(MAX_REDIRECTS).get(address));
        let request = if state.done > 0 { request.header("Range", format!("bytes={}-", state.done)) } else { request };
        let reply = match request.call() {
            Err(ureq::Error::StatusCode(NOTHING_LEFT)) => return Ok(None),
            reply => reply.map_err(|error| self.refused(error))?,
        };
        // A server may start again from any earlier byte.
        let range = reply
            .headers()
            .get("content-range")
            .and_then(|it| it.to_str().ok())
            .filter(|_| reply.status() == PARTIAL_CONTENT);
        let start = range.and_then(|it| it.trim_start_matches("bytes ").split('-').next()?.parse().ok());
        let start = start.unwrap_or(if reply.status() == PARTIAL_CONTENT { state.done } else { 0 });
        if start > state.done {
            return Err(self.failed("the server sent another part of a file than was asked for"));
        }
        partial.set_len(start).map_err(in_file(path))?;
        state.done = start;
        state.total = reply.body().content_length().map(|rest| state.done + rest);
        let (mut body, mut buffer) = (reply.into_body().into_reader(), vec![0; 1 << 16]);
        loop {
            progress(state)?;
            let count = match body.read(&mut buffer) {
                Ok(count @ 1..) => count,
                end => return Ok(end.err()),
            };
            partial.write_all(&buffer[..count]).map_err(in_file(path))?;
            state.done += count as u64;
        }
    }
}

fn header(headers: &HeaderMap, name: &str) -> Option<String> {
    let text = headers.get(name)?.to_str().ok()?.trim_start_matches("W/").trim_matches('"');
    is_name(text).then(|| text.into())
}

/// The folder of `path`, made if need be.
fn parent(path: &Path) -> Result<&Path> {
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(in_file(folder))?;
    Ok(folder)
}

/// Gives a file its name only once it is whole.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = parent(path)?;
    // Not `tempfile`'s own creation, whose private permissions would shut others out of a shared cache.
    let create = |path: &Path| File::create_new(path);
    let mut partial =
        tempfile::Builder::new().suffix(".incomplete").make_in(folder, create).map_err(in_file(folder))?;
    partial.write_all(bytes).map_err(in_file(path))?;
    partial.as_file().sync_all().map_err(in_file(path))?;
    partial.persist(path).map(drop).map_err(|failure| in_file(path)(failure.error))
}

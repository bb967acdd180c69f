use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use ostend_neural::hub::Hub;
use sha2::{Digest, Sha256};

const WEIGHTS: &str = "these bytes stand for weights";

/// Serves a model on the loopback as the hub does, with its weights behind a redirect to a store that sends what it has
/// of them, which is `stored`.
fn serve(stored: &'static str, commit: &'static str) -> String {
    serve_with(stored, commit, "".into())
}

/// With a `store` elsewhere, the hub needs a token. `owner/old` was renamed `owner/model`. No store may see a token.
fn serve_with(stored: &'static str, commit: &'static str, store: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let endpoint = format!("http://{}", listener.local_addr().expect("an address"));
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let request = lines.collect::<String>();
            let is_signed = request.contains("Bearer not-a-real-token");
            let (status, headers, length, body) = if is_signed == store.is_empty() {
                ("401 Unauthorized", String::new(), 0, "")
            } else if let Some((_, rest)) = request.split_once("/owner/old/") {
                (
                    "307 Temporary Redirect",
                    format!("Location: /owner/model/{}\r\n", rest.split(' ').next().expect("a path")),
                    0,
                    "",
                )
            } else if request.contains("/owner/model/") && request.contains("config.json") {
                ("200 OK", "ETag: W/\"c0ffee\"\r\n".into(), 2, "{}")
            } else if request.contains("/owner/model/") {
                let hash = Sha256::digest(WEIGHTS);
                ("302 Found", format!("X-Linked-Etag: \"{hash:x}\"\r\nLocation: {store}/store\r\n"), 0, "")
            } else if let Some((_, range)) = request.to_lowercase().split_once("range: bytes=") {
                let from: usize = range.split('-').next().and_then(|it| it.parse().ok()).expect("a start");
                ("206 Partial Content", String::new(), WEIGHTS.len() - from, &stored[from..])
            } else if request.contains("/store") {
                ("200 OK", String::new(), WEIGHTS.len(), stored)
            } else {
                ("404 Not Found", String::new(), 0, "")
            };
            let body = if request.starts_with("HEAD") { "" } else { body };
            let headers = format!("{headers}X-Repo-Commit: {commit}\r\nContent-Length: {length}\r\nConnection: close");
            stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes()).expect("a reader");
        }
    });
    endpoint
}

fn hub(endpoint: &str, home: &Path, offline: &str) -> Hub {
    Hub::from_variables(&|name| match name {
        "HF_ENDPOINT" => Some(format!("{endpoint}/")),
        "HF_HOME" => Some(home.display().to_string()),
        "HF_HUB_OFFLINE" => Some(offline.into()),
        _ => None,
    })
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn downloads_once_into_the_hubs_layout() {
    let (endpoint, home) = (serve(WEIGHTS, "abc123"), tempfile::tempdir().unwrap());
    let mut last = None;
    let folder = hub(&endpoint, home.path(), "")
        .model("owner/model", &mut |progress| {
            last = Some(progress);
            Ok(())
        })
        .unwrap();
    assert_eq!(folder, home.path().join("hub/models--owner--model/snapshots/abc123"));
    assert_eq!(std::fs::read_to_string(folder.join("model.safetensors")).unwrap(), WEIGHTS);
    assert_eq!(std::fs::read_to_string(folder.join("../../blobs/c0ffee")).unwrap(), "{}");
    assert_eq!(last.map(|last| (last.file, last.done, last.total)), Some(("model.safetensors", 29, Some(29))));
    let again = hub(&endpoint, home.path(), "1").model("owner/model", &mut |_| panic!("downloaded twice"));
    assert_eq!(again.unwrap(), folder);
}

#[test]
fn a_broken_download_goes_on_from_where_it_was() {
    let home = tempfile::tempdir().unwrap();
    assert!(hub(&serve("these bytes", "abc"), home.path(), "").model("owner/model", &mut |_| Ok(())).is_err());
    // Were the start fetched again, it would be wrong.
    let folder =
        hub(&serve("___________ stand for weights", "abc"), home.path(), "").model("owner/model", &mut |_| Ok(()));
    assert_eq!(std::fs::read_to_string(folder.unwrap().join("model.safetensors")).unwrap(), WEIGHTS);
}

#[test]
fn a_token_opens_a_renamed_model_and_never_reaches_its_store() {
    let store = serve(WEIGHTS, "abc").replace("127.0.0.1", "localhost");
    let (endpoint, home) = (serve_with(WEIGHTS, "abc", store), tempfile::tempdir().unwrap());
    let fetch = || hub(&endpoint, home.path(), "").model("owner/old", &mut |_| Ok(()));
    assert!(fetch().unwrap_err().to_string().contains("set HF_TOKEN"));
    std::fs::write(home.path().join("token"), "not-a-real-token\n").unwrap();
    assert_eq!(std::fs::read_to_string(fetch().unwrap().join("model.safetensors")).unwrap(), WEIGHTS);
    let given = Hub::from_variables(&|name| (name == "HF_TOKEN").then(|| "not-a-real-token".into()));
    assert!(format!("{given:?}").contains("Some(Sensitive)"));
}

#[test]
fn files_that_are_put_in_place_need_no_network() {
    let home = tempfile::tempdir().unwrap();
    let variable = |name: &str| match name {
        "XDG_CACHE_HOME" => Some(home.path().display().to_string()),
        "HF_HUB_OFFLINE" => Some("1".into()),
        _ => None,
    };
    let (hub, folder) = (Hub::from_variables(&variable), home.path().join("ostend/models/owner/model"));
    let message = hub.model("owner/model", &mut |_| Ok(())).unwrap_err().to_string();
    assert!(
        message.contains("config.json, model.safetensors") && message.contains(folder.to_str().unwrap()),
        "{message}"
    );
    std::fs::create_dir_all(&folder).unwrap();
    ["config.json", "model.safetensors"].iter().for_each(|file| std::fs::write(folder.join(file), "").unwrap());
    assert_eq!(hub.model("owner/model", &mut |_| Ok(())).unwrap(), folder);
}

#[test]
fn a_failed_download_says_what_to_do_and_passes_off_no_part_as_whole() {
    for (stored, commit, model, offline, reason) in [
        ("these bytes", "abc", "owner/model", "0", "broke off"),
        ("these bytes stand for nothing", "abc", "owner/model", "0", "arrived damaged"),
        (WEIGHTS, "abc", "owner/absent", "0", "404"),
        (WEIGHTS, "../abc", "owner/model", "0", "does not answer as a model hub"),
        (WEIGHTS, "abc", "owner/model", "True", "HF_HUB_OFFLINE"),
    ] {
        let home = tempfile::tempdir().unwrap();
        let message =
            hub(&serve(stored, commit), home.path(), offline).model(model, &mut |_| Ok(())).unwrap_err().to_string();
        assert!(message.contains(reason) && message.contains("into a folder"), "{message}");
        let left = files(home.path());
        let is_part = |path: &Path| reason == "broke off" && path.extension().is_some_and(|it| it == "incomplete");
        assert!(
            left.iter().all(|path| path.ends_with("c0ffee") || path.ends_with("config.json") || is_part(path)),
            "{left:?}"
        );
    }
}

/// A proxy that takes every connection to the server at `endpoint`, whatever it is asked for.
fn tunnel_to(endpoint: &str) -> String {
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").expect("a free port"), endpoint.replace("http://", ""));
    let address = format!("http://{}", listener.local_addr().expect("an address"));
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let head = |stream: &TcpStream| {
                let lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                String::from_iter(lines.map(|line| line + "\r\n")) + "\r\n"
            };
            let mut request = head(&client);
            if request.starts_with("CONNECT") {
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").expect("a reader");
                request = head(&client);
            }
            let mut server = TcpStream::connect(&target).expect("the server");
            server.write_all(request.as_bytes()).expect("a reader");
            std::io::copy(&mut server, &mut client).expect("a reply");
        }
    });
    address
}

#[test]
fn the_proxy_is_that_of_the_scheme_unless_the_host_is_exempt() {
    let (whole, broken) = (serve(WEIGHTS, "abc"), serve("these bytes", "abc"));
    let (to_whole, to_broken) = (tunnel_to(&whole), tunnel_to(&broken));
    for variables in [
        [("HF_ENDPOINT", &*broken), ("HTTP_PROXY", &to_whole), ("ALL_PROXY", &to_broken)],
        [("HF_ENDPOINT", &broken), ("all_proxy", &to_whole), ("HTTPS_PROXY", &to_broken)],
        [("HF_ENDPOINT", &whole), ("http_proxy", &to_broken), ("NO_PROXY", "a.test, 127.0.0.1")],
    ] {
        let home = tempfile::tempdir().unwrap();
        let hub = Hub::from_variables(&|name| match name {
            "HF_HOME" => Some(home.path().display().to_string()),
            _ => variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned()),
        });
        assert!(hub.model("owner/model", &mut |_| Ok(())).is_ok(), "{variables:?}");
    }
}

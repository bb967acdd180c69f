//! A running server, a small HTTP client, and folders to open.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use ostend::{Control, Demo, LearnOptions, LoadOptions, Loader};
use ostend_studio::{Project, Server, ServerOptions, Studio};
use serde_json::{Value, json};

/// How many images [`annotated`] describes.
pub const IMAGES: usize = 36;

pub struct Running {
    pub address: SocketAddr,
    pub url: String,
    control: Control,
    thread: Option<JoinHandle<()>>,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        let body: Value = serde_json::from_slice(&self.body).unwrap();
        assert_eq!(self.status, status, "{body}");
        assert!(body["error"].as_str().unwrap().contains(words), "{body}");
    }
}

pub fn loader() -> Loader {
    let mut options = LoadOptions::default();
    options.no_cache = true;
    Loader::new(&options, &Control::new()).unwrap()
}

pub fn project(input: &Path) -> Project {
    let mut learning = LearnOptions::default();
    learning.budget = Some(3_000_000);
    Project::new(input, loader(), learning)
}

pub fn any_port() -> ServerOptions {
    let mut options = ServerOptions::default();
    options.port = 0;
    options
}

impl Running {
    pub fn on(input: &Path) -> Self {
        Self::start(project(input), &any_port())
    }

    pub fn start(project: Project, options: &ServerOptions) -> Self {
        let (server, studio) = (Server::bind(options).unwrap(), Studio::open(project).unwrap());
        let (address, url, control) = (server.address(), server.url(), Control::new());
        let own = control.clone();
        Self { address, url, control, thread: Some(thread::spawn(move || server.run(studio, &own).unwrap())) }
    }

    /// `headers` are whole lines; the server's own `Host` is sent unless they start with another.
    pub fn send(&self, method: &str, route: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Reply {
        let body = body.as_ref();
        let mut lines = vec![format!("{method} {route} HTTP/1.1")];
        if !headers.first().is_some_and(|header| header.starts_with("Host")) {
            lines.push(format!("Host: {}", self.address));
        }
        lines.extend(headers.iter().map(ToString::to_string));
        lines.push(format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}", body.len()));
        let mut stream = TcpStream::connect(self.address).unwrap();
        // A server that refuses may hang up before all is sent; its answer is still there to read.
        drop(stream.write_all(&[lines.join("\r\n").as_bytes(), b"\r\n\r\n", body].concat()));
        let mut bytes = Vec::new();
        drop(stream.read_to_end(&mut bytes));
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
        Reply { status: head[9..12].parse().unwrap(), head, body: bytes[end + 4..].to_vec() }
    }

    pub fn get(&self, route: &str) -> Reply {
        self.send("GET", route, &[], "")
    }

    pub fn put(&self, route: &str, body: Value) -> Reply {
        self.send("PUT", route, &[], body.to_string())
    }

    pub fn post(&self, route: &str, body: Value) -> Reply {
        self.send("POST", route, &[], body.to_string())
    }

    #[track_caller]
    pub fn label(&self, id: &str, label: impl Into<Option<bool>>) {
        self.put("/api/label", json!({ "id": id, "label": label.into() })).json();
    }

    /// Labels the first images of [`annotated`] by whether they have a red object.
    pub fn teach(&self, count: usize) -> Value {
        (0..count).for_each(|number| self.label(&name(number), has_red(number)));
        self.settled()
    }

    /// The first state of which something holds.
    pub fn state_when(&self, is_reached: impl Fn(&Value) -> bool) -> Value {
        let mut state = self.get("/api/state").json();
        while !is_reached(&state) {
            let next = self.get(&format!("/api/state?after={}", state["version"])).json();
            assert_ne!(next["version"], state["version"], "nothing happens: {state}");
            state = next;
        }
        state
    }

    /// The state once every image is read and the search is over.
    pub fn settled(&self) -> Value {
        self.state_when(|it| {
            it["searching"] == false && !(it["failure"].is_null() && text(&it["status"]).contains('w'))
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.control.cancel();
        drop(self.thread.take().map(JoinHandle::join));
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

pub fn name(number: usize) -> String {
    format!("{number:02}.png")
}

pub fn has_red(number: usize) -> bool {
    number.is_multiple_of(2)
}

/// A scene file of three objects a scene. In even scenes the first object is red, and no other ever is.
///
/// Scenes 23, 25 and 27 are the same, so no rule can explain away a wrong label on one of them.
pub fn annotated(folder: &Path) -> PathBuf {
    let scene = |number: usize| {
        let object = |place: usize| {
            let number = if matches!(number, 25 | 27) { 23 } else { number };
            let mixed = (number * 7 + place * 13) * (number + place + 3) / 5;
            let color = if place == 0 && has_red(number) { "red" } else { ["blue", "green", "gray"][mixed % 3] };
            let (x, y, shape) = (mixed % 80, mixed / 3 % 80, ["cube", "ball"][mixed / 3 % 2]);
            json!({ "box": [x, y, x + 10, y + 10], "attributes": { "color": color, "shape": shape } })
        };
        format!("{}\n", json!({ "id": name(number), "width": 100, "height": 100, "objects": ([0, 1, 2].map(object)) }))
    };
    let path = folder.join("scenes.jsonl");
    fs::write(&path, (0..IMAGES).map(scene).collect::<String>()).unwrap();
    path
}

/// A folder of drawings named `001.png` and so on.
pub fn drawings(folder: &Path, count: usize) -> PathBuf {
    Demo::draw_unlabelled(folder.join("demo"), count).unwrap()
}

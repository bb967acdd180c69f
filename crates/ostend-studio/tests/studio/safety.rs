//! What the server refuses. Every request goes to the test's own socket, and every file is the test's own.

use std::fs;

use ostend_studio::Server;
use serde_json::json;
use tempfile::tempdir;

use crate::support::{Running, annotated, any_port, drawings, project, text};

const LABEL: &str = r#"{"id": "00.png", "label": true}"#;

#[test]
fn it_listens_on_loopback_and_answers_only_to_its_own_names() {
    let scratch = tempdir().unwrap();
    let mut options = any_port();
    options.allowed_hosts.push("desk.test".into());
    let studio = Running::start(project(&annotated(scratch.path())), &options);
    assert!(studio.address.ip().is_loopback());
    for own in ["localhost", "LOCALHOST:9", "[::1]:9", "desk.test"] {
        assert_eq!(studio.send("GET", "/", &[&format!("Host: {own}")], "").status, 200, "{own}");
    }
    for foreign in ["other.test", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost", ""] {
        studio.send("GET", "/api/images", &[&format!("Host: {foreign}")], "").assert_refused(403, "name");
    }
}

#[test]
fn another_origin_changes_nothing() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    for foreign in ["http://other.test", "null", "http://127.0.0.1", &format!("http://{}.other.test", studio.address)] {
        studio.send("PUT", "/api/label", &[&format!("Origin: {foreign}")], LABEL).assert_refused(403, "origin");
    }
    assert!(!text(&studio.settled()["labels"]).contains('y'));
    studio.send("PUT", "/api/label", &[&format!("Origin: http://{}", studio.address)], LABEL).json();
}

#[test]
fn a_token_guards_every_route() {
    let scratch = tempdir().unwrap();
    let mut options = any_port();
    options.token = Some("short".into());
    assert!(Server::bind(&options).err().unwrap().to_string().contains("8 or more"));
    options.token = Some("open-sesame".into());
    let studio = Running::start(project(&annotated(scratch.path())), &options);
    assert!(studio.url.ends_with("/?token=open-sesame"));
    for route in ["/", "/main.js", "/api/state", "/api/images/0/thumbnail", "/?token=open-sesam", "/?token="] {
        studio.get(route).assert_refused(401, "token");
    }
    let head = studio.get("/?token=open-sesame").head;
    let cookie = head.lines().find_map(|line| line.strip_prefix("set-cookie: ")).unwrap();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Strict"));
    studio.send("GET", "/api/state", &[&format!("Cookie: a=b; {}", cookie.split(';').next().unwrap())], "").json();
    studio.send("PUT", "/api/label", &["Authorization: Bearer open-sesame"], LABEL).json();
}

#[test]
fn a_token_is_made_for_an_address_beyond_loopback() {
    let mut options = any_port();
    assert!(!Server::bind(&options).unwrap().url().contains("token"));
    options.host = "0.0.0.0".into();
    // Bound and dropped: neither ever accepts a connection.
    let [first, second] = [(); 2].map(|()| Server::bind(&options).unwrap().url());
    let [first, second] = [&first, &second].map(|url| url.split_once("?token=").unwrap().1);
    assert!(first.len() == 32 && first != second);
}

#[test]
fn a_port_in_use_is_named() {
    let first = Server::bind(&any_port()).unwrap();
    let mut options = any_port();
    options.port = first.address().port();
    let message = Server::bind(&options).err().unwrap().to_string();
    assert!(message.contains(&format!("port {} is in use", options.port)) && message.contains("--port"), "{message}");
}

#[test]
fn no_route_takes_a_path() {
    let scratch = tempdir().unwrap();
    let folder = drawings(scratch.path(), 2);
    fs::write(folder.join("../beside.txt"), "beside the folder").unwrap();
    let studio = Running::on(&folder);
    for start in ["", "/api/images", "/api/images/0", "/api/export"] {
        for end in ["/../beside.txt", "/..%2Fbeside.txt", "/%2e%2e/beside.txt", "/001.png"] {
            let reply = studio.get(&format!("{start}{end}"));
            assert!(matches!(reply.status, 400 | 404) && !reply.text().contains("beside the"), "{start}{end}");
        }
    }
    studio.get("/api/images/2/large").assert_refused(404, "no image 2");
    studio.put("/api/label", json!({ "id": "../beside.txt", "label": true })).assert_refused(404, "no image");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_not_followed() {
    use std::os::unix::fs::symlink;
    let scratch = tempdir().unwrap();
    let (outside, folder) = (drawings(scratch.path(), 1), scratch.path().join("open"));
    fs::create_dir(&folder).unwrap();
    fs::copy(outside.join("001.png"), folder.join("a.png")).unwrap();
    symlink("a.png", folder.join("b.png")).unwrap();
    symlink(outside.join("001.png"), folder.join("c.png")).unwrap();
    symlink(&outside, folder.join("d")).unwrap();
    let studio = Running::on(&folder);
    assert_eq!(studio.settled()["status"], "rrbb");
    assert_eq!([0, 1, 2, 3].map(|at| studio.get(&format!("/api/images/{at}/large")).status), [200, 200, 204, 204]);

    // An image that becomes a link after it was read is neither served nor put in the report.
    studio.label("a.png", true);
    assert!(studio.get("/api/export/report.html").text().contains("data:image/jpeg"));
    fs::remove_file(folder.join("a.png")).unwrap();
    symlink(outside.join("001.png"), folder.join("a.png")).unwrap();
    assert_eq!(studio.get("/api/images/0/large").status, 204);
    assert!(!studio.get("/api/export/report.html").text().contains("data:image/jpeg"));
}

#[test]
fn bodies_are_limited_and_answers_carry_a_policy() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.put("/api/rule", json!({ "text": " ".repeat(256 << 10) })).assert_refused(413, "limit");
    studio.send("PUT", "/api/label", &[], "{").assert_refused(400, "JSON");
    for route in ["/", "/api/state", "/missing"] {
        let head = studio.get(route).head;
        assert!(head.contains("content-security-policy: default-src 'none'") && head.contains("nosniff"), "{head}");
    }
}

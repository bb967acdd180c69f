//! Adding images to the folder.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::support::{Running, annotated, drawings};

#[test]
fn an_image_is_added_once_and_replaces_nothing() {
    let scratch = tempdir().unwrap();
    let folder = drawings(scratch.path(), 2);
    let [first, second] = ["001.png", "002.png"].map(|name| fs::read(folder.join(name)).unwrap());
    let studio = Running::on(&folder);
    let add = |bytes: &[u8]| studio.send("POST", "/api/images?name=001.png", &[], bytes).json();
    assert_eq!(add(&first), json!({ "id": "001.png", "position": 0 }));
    (0..2).for_each(|_| assert_eq!(add(&second), json!({ "id": "001-2.png", "position": 2 })));
    assert_eq!([first, second], ["001.png", "001-2.png"].map(|name| fs::read(folder.join(name)).unwrap()));
    studio.label("001-2.png", true);
    assert_eq!(studio.settled()["status"], "rrr");
    drop(studio);
    assert_eq!(Running::on(&folder).settled()["labels"], "y--");
}

#[test]
fn what_is_no_image_with_a_plain_name_is_not_written() {
    let scratch = tempdir().unwrap();
    let folder = drawings(scratch.path(), 1);
    let (image, studio) = (fs::read(folder.join("001.png")).unwrap(), Running::on(&folder));
    let files = || [&folder, folder.parent().unwrap()].map(|it| fs::read_dir(it).unwrap().count());
    let add = |name: &str, headers: &[&str], bytes: &[u8]| {
        studio.send("POST", &format!("/api/images?name={name}"), headers, bytes)
    };
    let (before, long) = (files(), "a".repeat(300) + ".png");
    for name in ["..%2Fa.png", "..%5Ca.png", "a%2Fb.png", "C:a.png", ".a.png", "a%00.png", "a%0A.png", "a.html", &long]
    {
        add(name, &[], &image).assert_refused(422, "plain name");
    }
    add("a.png", &[], &image[..image.len() / 2]).assert_refused(422, "a.png");
    add("a.png", &["Origin: http://example.invalid"], &image).assert_refused(403, "");
    add("a.png", &[], &vec![0; (64 << 20) + 1]).assert_refused(413, "");
    assert_eq!(files(), before);

    let annotated = Running::on(&annotated(scratch.path()));
    annotated.send("POST", "/api/images?name=a.png", &[], &image).assert_refused(422, "images alone");
}

#[cfg(unix)]
#[test]
fn a_link_is_not_written_through() {
    let scratch = tempdir().unwrap();
    let (folder, outside) = (drawings(scratch.path(), 1), scratch.path().join("outside.png"));
    let studio = Running::on(&folder);
    std::os::unix::fs::symlink(&outside, folder.join("a.png")).unwrap();
    let added = studio.send("POST", "/api/images?name=a.png", &[], fs::read(folder.join("001.png")).unwrap());
    assert!(added.json()["id"] == "a-2.png" && !outside.exists());
}

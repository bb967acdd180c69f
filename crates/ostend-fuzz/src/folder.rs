//! An input as files in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// What parts the files of one input: a form feed.
const SEPARATOR: u8 = 0x0c;
/// Readers look for schemas, names and images in the folders above a file, so those must be scratch too.
const DEPTH: &str = "1/2/3/4/5";

pub(crate) struct Folder {
    path: PathBuf,
    _scratch: TempDir,
}

impl Folder {
    /// Writes the parts of an input under these names, but no empty part after the first. `None` if it could name a
    /// path outside the folder.
    pub fn new(data: &[u8], names: &[&str]) -> Option<Self> {
        stays_inside(data).then_some(())?;
        let scratch = tempfile::tempdir().unwrap();
        let folder = Self { path: scratch.path().join(DEPTH), _scratch: scratch };
        let parts = names.iter().zip(data.splitn(names.len(), |&byte| byte == SEPARATOR));
        for (name, part) in parts.filter(|(name, part)| **name == names[0] || !part.is_empty()) {
            folder.write(name, part);
        }
        Some(folder)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Annotations name images, and readers look for them. So no slash may start a path or follow a dot, and no escape may
/// spell one.
fn stays_inside(data: &[u8]) -> bool {
    let spaced = [b" ", data].concat();
    spaced.windows(2).all(|pair| match *pair {
        [b'<', b'/'] => true,
        [before, b'/' | b'\\'] => before.is_ascii_alphanumeric(),
        _ => !matches!(pair, b".." | b"&#" | b"%2" | b"%5" | b"\\u" | b"\\U" | b"\\x"),
    })
}

#[test]
fn an_input_that_could_leave_the_folder_is_not_written() {
    for text in ["/etc", "\"/etc\"", "a/../b", "C:\\a", "a\\u002f", "&#47;", "%2F", "<a>/b</a>"] {
        assert!(Folder::new(text.as_bytes(), &["a"]).is_none(), "{text}");
    }
    assert!(Folder::new(b"<a>images/a.png</a>", &["a"]).is_some());
}

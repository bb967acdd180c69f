//! Files as text.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::annotations::xml::declared_encoding;
use crate::{Error, Result, workbook};

/// The largest file that is read into memory whole.
const MAX_FILE_BYTES: u64 = 8 << 30;

/// Opens a text file; a byte-order mark is obeyed and dropped.
pub(crate) fn open_text(path: &Path) -> Result<impl Read + Send + use<>> {
    let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file))
}

/// Reads a whole text file, in any encoding; or a workbook's table, as CSV.
pub fn read_text(path: &Path) -> Result<String> {
    read_rest(path, open_text(path)?)
}

/// Reads all that `source`, which was opened on `path`, still holds.
pub(crate) fn read_rest(path: &Path, source: impl Read) -> Result<String> {
    let too_large = || Error::new(path, format_args!("larger than {} GiB", MAX_FILE_BYTES >> 30)).cure("split it");
    let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    } else if workbook::is_workbook(path) {
        return workbook::as_csv(path);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| Error::reading(path, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    String::from_utf8(bytes).or_else(|other| legacy(path, other.as_bytes()))
}

fn legacy(path: &Path, bytes: &[u8]) -> Result<String> {
    let encoding = declared_encoding(bytes).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    });
    match encoding.decode_without_bom_handling_and_without_replacement(bytes).filter(|it| !it.contains('\0')) {
        Some(text) => Ok(text.into_owned()),
        None => Err(Error::new(path, "this is not text, in UTF-8 or another encoding")
            .cure("save text as UTF-8, and unpack any archive but a .zip")),
    }
}

//! Photos that EXIF turns.
#![expect(clippy::unwrap_used, reason = "test support")]

use crate::support::*;

/// The header of a JPEG that is stored 200 wide and 100 high.
fn photo(orientation: u8) -> Vec<u8> {
    let exif = b"\xff\xd8\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [&exif[..], &[orientation], b"\0\0\0\0\0\0\xff\xc0\0\x0b\x08\0\x64\0\xc8\x01\x01\x11\0\xff\xd9"].concat()
}

/// The size and box of each photo, given its orientation, and the size and box that are stated.
fn read_photos(rows: &[(u8, &str)]) -> Vec<String> {
    let (scratch, mut table) = (Scratch::new(), "image,class,width,height,xmin,ymin,xmax,ymax\n".to_owned());
    for (at, (orientation, row)) in rows.iter().enumerate() {
        scratch.write(&format!("{at}.jpg"), photo(*orientation));
        table += &format!("{at}.jpg,dog,{row}\n");
    }
    let input = read(&scratch.write("boxes.csv", table)).unwrap();
    set(&input)
        .scenes
        .iter()
        .zip(boxes(&input))
        .map(|(it, boxes)| format!("{}x{} {boxes}", it.width, it.height))
        .collect()
}

#[test]
fn boxes_on_the_stored_pixels_are_turned_with_them() {
    let found = read_photos(&[6, 8, 5, 7, 3, 2, 4, 1].map(|orientation| (orientation, "200,100,20,10,60,40")));
    let sideways =
        ["60 20 90 60", "10 140 40 180", "10 20 40 60", "60 140 90 180"].map(|it| format!("100x200 dog {it}"));
    let level = ["140 60 180 90", "140 10 180 40", "20 60 60 90", "20 10 60 40"].map(|it| format!("200x100 dog {it}"));
    assert_eq!(found, [sideways, level].concat());
}

#[test]
fn boxes_on_the_upright_photo_stay() {
    let found = read_photos(&[(6, "200,100,20,10,60,40"), (6, "200,100,20,110,60,190"), (3, "200,100,20,10,60,40")]);
    assert_eq!(found, ["100x200 dog 20 10 60 40", "100x200 dog 20 110 60 190", "200x100 dog 20 10 60 40"]);
    assert_eq!(read_photos(&[(6, "100,200,20,10,60,40"), (3, "200,100,20,10,60,40")]), [found[0].as_str(), &found[2]]);
}

#[test]
fn another_shape_than_is_stated_is_reported() {
    let scratch = Scratch::new();
    scratch.images(&["a.png", "b.png"]);
    let table = "image,width,height,xmin,ymin,xmax,ymax\na.png,100,200,1,1,9,9\nb.png,400,200,1,1,9,9";
    assert_eq!(warned(&read(&scratch.write("boxes.csv", table)).unwrap(), "another shape"), 1);
}

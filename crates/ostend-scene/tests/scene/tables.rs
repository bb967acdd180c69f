//! Tables and text as spreadsheets and people save them.
#![expect(clippy::unwrap_used, reason = "test support")]

use std::io::Write;

use ostend_scene::{Content, Reader};

use crate::support::*;

fn table(text: impl AsRef<[u8]>) -> Vec<String> {
    boxes(&read_file("boxes.csv", text).unwrap())
}

#[test]
fn other_cells_tell_a_thousand_from_a_fraction() {
    let row = |cells: &str| read_file("boxes.csv", format!("image;class;xmin;ymin;xmax;ymax\na.png;dog;{cells}"));
    for cells in [
        "10,5;20;1.200;1.300,5",
        "10,5;20;1\u{a0}200;1 300,5",
        "10.5;20;1'200;1'300.5",
        "10.5;20;1,200;1,300.5",
        "10,500;20,0;1200;1300,500",
    ] {
        assert_eq!(boxes(&row(cells).unwrap()), ["dog 10.5 20 1200 1300.5"], "{cells}");
    }
    assert_eq!(boxes(&row("−10,5;−2;30;40").unwrap()), boxes(&row("-10.5;-2;30;40").unwrap()));
    assert_refused(row("1;2;1,200;1300"), &["line 2", "1.200 or 1200"]);
    assert_refused(row("10,5;2.5;1.200;1300"), &["line 2", "`xmax`", "1.200 or 1200"]);
}

#[test]
fn rows_of_units_and_totals_are_skipped_with_a_warning() {
    let rows = "a.png,dog,10,20,50,60\nb.png,dog,10,20,50,60\n";
    for (units, total) in
        [(",,px,px,px,px\n", "Total,,20,40,100,120"), ("name,(text),[px],[px],[px],[px]\n", "Gesamt,,20,40,100,120")]
    {
        let input = read_file("boxes.csv", format!("image,class,xmin,ymin,xmax,ymax\n{units}{rows}{total}")).unwrap();
        assert_eq!((boxes(&input), warned(&input, "totals or units")), (vec!["dog 10 20 50 60".to_owned(); 2], 2));
    }
    let scratch = Scratch::new();
    scratch.images(&["a.png", "b.png"]);
    assert_eq!(
        labels(&read(&scratch.write("a.csv", "image,label\na.png,1\nb.png,0\nTOTAL,1")).unwrap()),
        ["true", "false"]
    );
}

#[test]
fn a_box_may_have_no_header_or_one_cell() {
    for text in [
        "b.png,,,,,\na.png,20,10,60,50,dog",
        "b.png,,,,,\na.png,dog,20,10,60,50",
        "My boxes,,,,,,\nb.png,,,,,,\na.png,dog,20,10,60,50,",
        "b.png,200,100,,,,,\na.png,200,100,dog,20,10,60,50",
        "image,class,bbox\nb.png,,[]\na.png,dog,\"[20, 10, 40, 40]\"",
        "image,class,box\nb.png,,\na.png,dog,20 10 60 50",
    ] {
        assert_eq!(table(text), ["", "dog 20 10 60 50"], "{text}");
    }
    assert_eq!(table("a.png,120,10,40,40,dog"), ["dog 120 10 160 50"]);
    assert_eq!(table("image,class,width,height,bbox\na.png,dog,200,100,120 10 160 50"), ["dog 120 10 160 50"]);
    assert!(read_file("boxes.csv", "datei,links,oben,breite,hoch,art\na.png,20,10,60,50,dog").is_err());
}

#[test]
fn other_encodings_and_workbooks_are_read() {
    assert_eq!(table(b"image,class,xmin,ymin,xmax,ymax\na.png,caf\xe9,10,20,50.5,60"), ["café 10 20 50.5 60"]);
    assert_eq!(boxes(&read(&data("boxes.xlsx")).unwrap()), ["café 10 20 50.5 60"]);
    let voc = b"<?xml version=\"1.0\" encoding=\"GB2312\"?><annotation><object><name>\xb9\xb7</name>\
        <bndbox><xmin>1</xmin><ymin>2</ymin><xmax>5</xmax><ymax>6</ymax></bndbox></object></annotation>";
    assert_eq!(boxes(&read_file("a.xml", voc).unwrap()), ["狗 1 2 5 6"]);
    assert_refused(read_file("a.xlsx", "image,label"), &["a.xlsx", "workbook", "CSV"]);
    assert_refused(read_file("a.gz", b"\x1f\x8b\x08\0\xff"), &["a.gz", "not text"]);
}

#[test]
fn names_match_in_any_unicode_form_and_classes_in_any_letter_case() {
    let scratch = Scratch::new();
    scratch.images(&["cafe\u{301}.png", "b.png", "c.png", "d.png", "e.png"]);
    let listed =
        scratch.write("labels.csv", "image,label\ncaf\u{e9}.png,Dent\nb.png,dent\nc.png,dent\nd.png,A\ne.png,a");
    assert_eq!(labels(&read(&listed).unwrap()), ["dent", "dent", "dent", "A", "a"]);
    let annotations = scratch.write("boxes.csv", "image,class,xmin,ymin,xmax,ymax\nCAF\u{c9}.png,dog,1,2,5,6");
    assert_eq!(boxes(&annotated_by(&annotations).read(&scratch.path("cafe\u{301}.png")).unwrap()), ["dog 1 2 5 6"]);
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive
            .start_file(
                *name,
                zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_is_read_as_its_folder_and_leaves_nothing() {
    let (scratch, reader) = (Scratch::new(), Reader::default());
    let archive = scratch
        .write("pets.zip", zipped(&[("pets/true/a.png", b"1"), ("pets/false/b.png", b"2"), ("__MACOSX/a", b"")]));
    let Content::Images(images) = reader.read_examples(&archive).unwrap().content else { panic!("read as scenes") };
    assert!(images[1].id.ends_with("pets.zip/true/a.png") && images[1].path.is_file(), "{images:?}");
    drop(reader);
    assert!(!images[1].path.exists());

    let yolo = scratch.write("yolo.zip", zipped(&[("classes.txt", b"dog"), ("labels/a.txt", b"0 .5 .5 .4 .6")]));
    scratch.images(&["a.png"]);
    assert_eq!(boxes(&annotated_by(&yolo).read(&scratch.path("a.png")).unwrap()), ["dog 60 20 140 80"]);
    assert_refused(read_file("a.zip", zipped(&[("../a.txt", b"")])), &["a.zip", "leads out"]);
    assert_refused(read_file("a.zip", "PK"), &["a.zip", "unpack it yourself"]);
}

//! Finding each image's annotations.

use crate::support::*;

/// A table with one object for each name, whose class is the name's position.
fn table(names: &[&str]) -> String {
    let rows: String = names.iter().zip(0..).map(|(name, class)| format!("{name},{class},0,0,9,9\n")).collect();
    format!("image,class,xmin,ymin,xmax,ymax\n{rows}")
}

#[test]
fn images_match_though_tools_moved_and_renamed_them() {
    let scratch = Scratch::new();
    scratch.images(&["set/true/a.png", "set/true/b c.png", "set/true/d.JPG", "set/true/e.jpg", "set/true/f.png"]);
    let names = [r"C:\photos\a.png", "upload/5/adfd11f2-b%20c.png", "D.jpg", "e_jpg.rf.6e35192b.jpg", "f.jpg"];
    let input = annotated_by(&scratch.write("boxes.csv", table(&names))).read_examples(&scratch.path("set")).unwrap();
    assert_eq!(values(&input, "class"), ["0", "1", "2", "3", "4"]);
}

#[test]
fn folders_tell_images_of_one_name_apart_or_the_clash_is_reported() {
    let scratch = Scratch::new();
    scratch.images(&["set/true/a.png", "set/false/a.png"]);
    let examples = |names| annotated_by(&scratch.write("boxes.csv", table(names))).read_examples(&scratch.path("set"));
    assert_eq!(values(&examples(&["true/a.png", "false/a.png"]).unwrap(), "class"), ["1", "0"]);
    assert_refused(examples(&["a.png"]), &["boxes.csv", "two images of one name"]);
    assert_refused(examples(&["x/a.png", "y/a.png"]), &["boxes.csv", "two images of one name"]);
    assert_refused(examples(&["z.png"]), &["boxes.csv", "mentions none", "z.png"]);
}

#[test]
fn images_may_be_absent_and_unmentioned_ones_are_reported() {
    let list = Scratch::new();
    let list = list.write("labels.csv", text("labels.csv") + "d.png,true\n");
    let input = annotated_by(&data("coco.json")).read_examples(&list).unwrap();
    assert_eq!(labels(&input), ["true", "false", "false"]);
    assert_eq!(boxes(&input)[2], "");
    assert_eq!(warned(&input, "never mention"), 1);
}

#[test]
fn an_annotated_image_cannot_be_in_both_classes() {
    let scratch = Scratch::new();
    let list = scratch.write("labels.csv", text("labels.csv") + "./a.png,false\n");
    assert_refused(annotated_by(&data("coco.json")).read_examples(&list), &["a.png", "both classes"]);
}

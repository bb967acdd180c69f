//! Every fault gets a located message or a counted warning.

use rand::{Rng, SeedableRng};

use crate::support::*;

#[test]
fn boxes_that_do_not_fit_are_mended_or_dropped_and_counted() {
    let rows =
        ["50,60,10,20", "5,5,5,9", "300,0,400,9", "150,50,260,90"].map(|edges| format!("a,200,100,dog,{edges}\n"));
    let input = read_file("a.csv", format!("image,width,height,class,xmin,ymin,xmax,ymax\n{}", rows.concat())).unwrap();
    assert_eq!(boxes(&input), ["dog 10 20 50 60; dog 150 50 200 90"]);
    assert_eq!(["inverted", "empty", "wholly off", "partly off"].map(|words| warned(&input, words)), [1; 4]);
}

#[test]
fn unknown_ids_and_repeated_names_are_counted() {
    for (from, to, words) in [
        (r#""category_id": 9"#, r#""category_id": 4"#, "unknown category id"),
        (r#""image_id": 2"#, r#""image_id": 8"#, "unknown image id"),
        (r#""dog""#, "null", "categories with no name"),
        ("b.png", "a.png", "two images of one name"),
    ] {
        assert_eq!(warned(&read_file("a.json", text("coco.json").replace(from, to)).unwrap(), words), 1, "{words}");
    }
}

#[test]
fn faults_name_the_file_the_place_and_the_cause() {
    for (sample, from, to, parts) in [
        ("coco.json", "[10, 20, 40, 40]", "[10, 20, 40]", ["line 9", "3 numbers"]),
        ("coco.json", r#""id": 2, "file"#, r#""id": 1, "file"#, ["two images", "id 1"]),
        ("coco.json", "]\n}", "", ["line 13", "cut off"]),
        ("results.json", "0.75", "75", ["line 1", "score 75"]),
        ("cvat.xml", r#"xtl="10""#, r#"xtl="ten""#, ["line 6", "`ten`"]),
        ("cvat.xml", "</annotations>", "", ["malformed XML", "<annotations>"]),
        ("voc/a.xml", "</name>", "</nam>", ["line 5", "malformed XML"]),
        ("voc/a.xml", "<xmax>50</xmax>", "", ["line 7", "no `xmax`"]),
        ("objects.csv", "150.5", "wide", ["line 3", "`xmax` is `wide`"]),
        ("objects.csv", "teddy bear", "teddy, bear", ["line 3", "11 cells"]),
        ("objects.csv", "b.png", "Checked", ["line 4", "`Checked`"]),
        ("objects.csv", "weight", "XMin", ["two columns", "XMin"]),
        ("yolo/labels/a.txt", "0.62625", "125", ["line 2", "not a fraction"]),
        ("yolo/labels/a.txt", " 0.2525 0.8", "", ["line 2", "needs 5"]),
        ("clevr.json", "10.5", "-1", ["line 3", "behind the camera"]),
    ] {
        assert_refused(read_file("export", text(sample).replace(from, to)), &["export", parts[0], parts[1]]);
    }
}

#[test]
fn a_box_with_no_class_is_counted() {
    assert_eq!(warned(&read_file("a.csv", text("objects.csv").replace("teddy bear", "")).unwrap(), "no class"), 1);
}

#[test]
fn a_comment_above_json_is_a_fault_of_json() {
    assert_refused(read_file("a.json", format!("// mine\n{}", text("coco.json"))), &["line 1", "not valid JSON"]);
}

#[test]
fn a_polygon_of_quoted_numbers_gives_its_box() {
    let read = |text: String| boxes(&read_file("a.json", text).unwrap());
    assert_eq!(read(text("coco.json").replace("0, 100, 0,", r#"0, "100", "0","#)), read(text("coco.json")));
}

#[test]
fn an_ambiguous_comma_is_not_guessed() {
    let table = "image;class;xmin;ymin;xmax;ymax\na.png;dog;0;0;1,234;9\n";
    assert_refused(read_file("a.csv", table), &["line 2", "1.234 or 1234"]);
}

#[test]
fn entities_are_never_expanded() {
    let scratch = Scratch::new();
    let other = scratch.write("other.txt", "dog");
    for definition in [format!(r#"SYSTEM "file://{}""#, other.display()), r#""&e;&e;""#.to_owned()] {
        let file =
            format!("<!DOCTYPE annotation [<!ENTITY e {definition}>]>{}", text("voc/a.xml").replace("dog", "&e;"));
        assert_refused(read_file("a.xml", file), &["line 5", "`&e;`"]);
    }
    let own = read_file("a.xml", text("voc/b.xml").replace("dog", "R&amp;D &#233;")).unwrap();
    assert_eq!(values(&own, "class"), ["R&D é"]);
}

#[test]
fn deep_nesting_and_yaml_aliases_are_refused() {
    assert_refused(read_file("a.xml", format!("<annotation>{}", "<a>".repeat(100_000))), &["nest more than 64"]);
    assert_refused(read_file("a.json", "[".repeat(100_000)), &["a.json"]);
    let scratch = Scratch::new();
    scratch.write("labels/a.txt", text("yolo/labels/a.txt"));
    let levels: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let description = scratch.write("data.yaml", format!("a0: &a0 [x]\n{levels}names: *a29\n"));
    assert_refused(read(&description), &["data.yaml", "repetition limit"]);
}

#[test]
fn damaged_files_give_sound_scenes_or_an_error_that_names_them() {
    const PIECES: [&str; 12] = ["", "-", "1e39", "\"", ",", "[", "}", "<", "\n", "é", "null", "0"];
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let scratch = Scratch::new();
    let samples = "coco.json results.json cvat.xml voc/a.xml labelme/a.json clevr.json objects.csv labels.csv \
                   yolo/labels/a.txt golden/scenes.jsonl golden/task.json";
    let rounds = std::env::var("OSTEND_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    for sample in samples.split(' ').cycle().take(11 * rounds) {
        let mut bytes = text(sample).into_bytes();
        for _ in 0..random.random_range(1..4) {
            let start = random.random_range(0..bytes.len());
            let end = bytes.len().min(start + random.random_range(0..6));
            bytes.splice(start..end, PIECES[random.random_range(0..PIECES.len())].bytes());
        }
        let path = scratch.write("set/one/export", &bytes);
        match read(&path).map(|input| input.content) {
            Err(error) => assert_eq!(error.path(), path),
            Ok(ostend_scene::Content::Images(_)) => {}
            Ok(ostend_scene::Content::Scenes { set, .. }) => {
                let is_sound = |scene: &ostend_scene::Scene| {
                    let mut areas = scene.objects.iter().map(|object| object.bounds.area());
                    scene.width > 0.0 && scene.width.is_finite() && areas.all(|area| area >= 0.0 && area.is_finite())
                };
                assert!(set.scenes.iter().all(is_sound), "{}", String::from_utf8_lossy(&bytes));
            }
        }
    }
}

#[test]
fn a_size_that_no_image_has_is_not_believed() {
    let rows = "a,3e38,100,dog,10,20,50,60\nb,,,dog,0,0,3e38,0.5\n";
    let input = read_file("a.csv", format!("image,width,height,class,xmin,ymin,xmax,ymax\n{rows}")).unwrap();
    assert_eq!(boxes(&input), ["dog 10 20 50 60", "dog 0 0 50 0.5"]);
    assert_eq!((set(&input).scenes[0].width, warned(&input, "neither given nor on disk")), (50.0, 2));
    let task = r#"[{"input": [[0, 0, 3e38, 9, 1]], "output": true}]"#;
    assert_refused(read_file("task.json", task), &["task.json", "3e38", "in pixels"]);
}

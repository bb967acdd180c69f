use std::fs;

use ostend_bench::generate::curi::Split;
use ostend_bench::generate::{AnnotatedScenes, Recipe, Sizes, SuiteWriter, World};
use ostend_core::Control;
use ostend_scene::{Content, Reader, Suite};

use crate::curi::CURI;

const FEW: Sizes = Sizes { positives: 1, negatives: 2 };

#[test]
fn suites_read_back_and_do_not_depend_on_the_thread_count() {
    let write = |threads| {
        let folder = tempfile::tempdir().unwrap();
        let [_, test] = CURI.split(Split::Iid, [0, 3], Recipe { support: FEW, query: FEW, support_draw: 0 });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let writer = SuiteWriter::new(folder.path(), Some(48)).unwrap();
        let written = pool.install(|| writer.write("test", &test, &Control::new())).unwrap();
        assert_eq!(written.images, fs::read_dir(folder.path().join("images")).unwrap().count());
        let suites = ["test", "test-images"].map(|name| Suite::open(&folder.path().join(name)).unwrap());
        assert_eq!(suites.each_ref().map(|suite| suite.tasks.len()), [3, 3]);
        let mut bytes = Vec::new();
        for (file, table) in suites[0].tasks.iter().zip(&suites[1].tasks) {
            let [scenes, images] = [file, table].map(|task| Reader::default().read_examples(task.query().unwrap()));
            let (Content::Scenes { set, .. }, Content::Images(images)) =
                (scenes.unwrap().content, images.unwrap().content)
            else {
                panic!("not a task file and a table of images");
            };
            assert_eq!(set.schema, World::Clevr.schema().schema);
            assert_eq!(set.labels, Vec::from_iter(images.iter().map(|image| image.label.clone())));
            bytes.extend([&file.support, &images[0].path].map(|path| fs::read(path).unwrap()));
        }
        bytes
    };
    assert_eq!(write(1), write(3));
}

#[test]
fn a_folder_in_use_is_refused_and_a_stop_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let scenes = AnnotatedScenes { width: 64, ..AnnotatedScenes::new(World::Relkp, 0) };
    assert!(scenes.write(folder.path(), 3, &crate::cancelled()).unwrap_err().to_string().contains("stopped"));
    assert!(scenes.write(folder.path(), 3, &Control::new()).unwrap_err().to_string().contains("not empty"));
}

#[test]
fn a_box_holds_its_objects_colour() {
    for world in [World::Clevr, World::Relkp] {
        let scenes = AnnotatedScenes { width: 160, objects: 1..=1, ..AnnotatedScenes::new(world, 0) };
        let colors = &world.schema().schema.attributes[1].values;
        let mut checked = 0;
        for (scene, image) in (0..24).map(|index| scenes.get(index)) {
            let object = &scene.objects[0];
            let (x, y) = object.bounds.centre();
            let [red, _, blue] = image.get_pixel(x as u32, y as u32).0;
            match colors[object.value(1).position().unwrap()].as_str() {
                "red" | "yellow" | "brown" => assert!(red > blue),
                "blue" | "cyan" => assert!(blue > red),
                _ => continue,
            }
            checked += 1;
        }
        assert!(checked > 8);
    }
}

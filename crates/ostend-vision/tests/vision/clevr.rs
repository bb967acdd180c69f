use ostend_vision::drawing::draw;
use ostend_vision::{open, reopen};

#[test]
fn clevr_has_clevrs_names_and_sees_nothing_on_a_bare_floor() {
    let clevr = open("clevr").unwrap();
    let names = |attribute| {
        let mut values = clevr.schema().attribute(attribute).unwrap().values.clone();
        values.sort();
        values.join(" ")
    };
    assert_eq!(
        ["size", "color", "shape", "material"].map(names),
        ["large small", "blue brown cyan gray green purple red yellow", "cube cylinder sphere", "metal rubber"]
    );
    assert_eq!(reopen(clevr.identity()).unwrap().warning, None);
    for (width, height) in [(480, 320), (1, 1), (900, 3)] {
        let objects = clevr.extract(&draw(width, height, [110; 3], &[])).unwrap();
        assert!(objects.iter().all(|object| object.score < clevr.threshold()), "{objects:?}");
    }
}

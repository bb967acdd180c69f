use ostend_vision::Extractor;
use ostend_vision::drawing::draw;

#[test]
fn clevr_has_clevrs_names_and_sees_nothing_on_a_bare_floor() {
    let clevr = Extractor::open("clevr").unwrap();
    let names = |attribute| {
        let mut values = clevr.schema().attribute(attribute).unwrap().values.clone();
        values.sort();
        values.join(" ")
    };
    assert_eq!(
        ["size", "color", "shape", "material"].map(names),
        ["large small", "blue brown cyan gray green purple red yellow", "cube cylinder sphere", "metal rubber"]
    );
    crate::reopen(clevr.identity()).unwrap();
    for (width, height) in [(480, 320), (1, 1), (900, 3)] {
        let objects = crate::objects(&clevr, &draw(width, height, [110; 3], &[])).unwrap();
        assert!(objects.iter().all(|object| object.score < clevr.decoder().threshold()), "{objects:?}");
    }
}

use std::collections::HashSet;

use ostend_alien::{Model, Placement, Primitives, Style, Universe};

use crate::{UNIVERSE, assert_close, assert_refused, universe};

#[test]
fn the_counts_of_shapes_figures_and_extensions_are_exact() {
    let counts = [universe(&[0, 1, 2, 3]).counts(&Model::default()), UNIVERSE.counts(&Model::default())];
    let found = counts.each_ref().map(|counts| (counts.shapes, counts.figures, counts.extensions));
    assert_eq!(found, [([4, 104, 3192], [14, 370, 12714], 19808), ([4, 97, 2751], [14, 342, 10952], 17360)]);
    assert_close(&counts.map(|counts| counts.mass_kept), &[0.937220; 2], 1e-6);
}

#[test]
fn each_pair_of_primitives_makes_its_number_of_shapes() {
    let rows: [&[usize]; 9] = [
        &[12, 15, 8, 15, 14, 12, 7, 13, 13],
        &[9, 7, 14, 12, 10, 7, 14, 12],
        &[4, 8, 7, 6, 3, 7, 7],
        &[12, 14, 9, 5, 12, 12],
        &[9, 10, 6, 13, 12],
        &[9, 8, 15, 11],
        &[4, 8, 7],
        &[11, 14],
        &[9],
    ];
    let pairs = |indices: &[usize]| universe(indices).counts(&Model::default()).shapes[1];
    for (p, row) in rows.iter().enumerate() {
        assert_eq!(pairs(&[p]), row[0]);
        for q in p + 1..9 {
            assert_eq!(pairs(&[p, q]) - row[0] - rows[q][0], row[q - p], "{p} with {q}");
        }
    }
}

#[test]
fn every_figure_has_its_own_token_that_reads_back() {
    // The published lists omit some shapes of these two.
    let universe = universe(&[8, 4]);
    let tokens: Vec<_> = universe.figures().collect();
    assert_eq!(
        tokens.iter().collect::<HashSet<_>>().len(),
        universe.counts(&Model::default()).figures.iter().sum::<usize>()
    );
    for token in tokens.iter().step_by(3) {
        assert_eq!(&universe.assemble(&universe.parts(token).unwrap()).unwrap(), token);
    }
}

#[test]
fn figures_are_compared_by_geometry() {
    let canonical = |token| UNIVERSE.canonical(token).unwrap();
    assert_eq!(canonical("C+180"), "C+0");
    assert_eq!(canonical(" c + 270 "), "C+90");
    assert_eq!(canonical("A+180"), "A+180");
    assert!(canonical("BA0+0").starts_with("AB"));
}

#[test]
fn the_angle_turns_anticlockwise_on_screen() {
    let ell: &[[i32; 2]] = &[[0, 0], [1, 0], [1, 1], [3, 1], [3, 2], [0, 2]];
    let universe = Universe::new(&Primitives::new(&[ell]).unwrap(), &[0]).unwrap();
    let outline = universe.outline(universe.parts("A+90").unwrap()[0]).unwrap();
    assert_eq!(outline, [[0, 3], [0, 2], [1, 2], [1, 0], [2, 0], [2, 3]]);
}

#[test]
fn a_users_squares_make_the_polyominoes() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/alien/golden/primitives-v1.json");
    let counts = Universe::new(&Primitives::read(path).unwrap(), &[0]).unwrap().counts(&Model::default());
    assert_eq!((counts.shapes, counts.figures), ([1, 1, 2], [1, 2, 6]));
}

#[test]
fn a_dropped_part_snaps_to_the_nearest_attachment() {
    let squares = Universe::new(&Primitives::new(&[[[0, 0], [1, 0], [1, 1], [0, 1]]]).unwrap(), &[0]).unwrap();
    let at = |x, y| Placement::new(0, 0, x, y);
    assert_eq!(squares.snap(&[], at(7, 9)).unwrap(), Some(at(7, 9)));
    assert_eq!(squares.snap(&[at(7, 9)], at(12, 10)).unwrap(), Some(at(8, 9)));
    assert_eq!(squares.attachments(&[at(7, 9), at(8, 9)], 0).unwrap().len(), 6);
    assert_eq!(squares.snap(&[at(0, 0), at(1, 0), at(2, 0)], at(3, 0)).unwrap(), None);
    assert_refused(squares.assemble(&[at(0, 0), at(0, 0)]), &["overlap"]);
    assert_refused(squares.assemble(&[at(0, 0), at(1, 1)]), &["not all attached"]);
    assert_refused(squares.assemble(&[at(i32::MIN, 0), at(i32::MAX, 0)]), &["not all attached"]);
    assert_refused(squares.assemble(&[Placement::new(1, 0, 0, 0)]), &["not 1"]);
}

#[test]
fn bad_tokens_and_primitives_are_named() {
    for (token, cause) in [
        ("hello", "not a figure"),
        ("AB+0", "not a figure"),
        ("Aé+0", "not a figure"),
        ("E+0", "only A to D"),
        ("AB99+0", "past the list"),
        ("AB99999999999999999999999+0", "past the list"),
        ("A+45", "unknown angle"),
        ("AA0A0A0+0", "over 3 parts"),
    ] {
        assert_refused(UNIVERSE.canonical(token), &[token, cause]);
    }
    let open = |indices: &[usize]| Universe::new(&Primitives::default(), indices).map(drop);
    assert_refused(open(&[0, 4, 4, 7]), &["primitive 4 is repeated"]);
    assert_refused(open(&[0, 4, 9, 7]), &["no primitive 9"]);
    assert_refused(open(&[]), &["1 to 6"]);
}

#[test]
fn pictures_show_each_part() {
    let mut style = Style::default();
    style.captions = true;
    let picture = UNIVERSE.draw(&["A+0", "AB0C1+90"], &style).unwrap();
    assert_eq!(picture.svg().matches("<polygon").count(), 4);
    assert!(picture.svg().contains(">AB0C1+90</text>"));
    let colours = |png: Vec<u8>| -> HashSet<_> {
        image::load_from_memory(&png).unwrap().into_rgb8().pixels().map(|pixel| pixel.0).collect()
    };
    assert!(colours(picture.png().unwrap()).is_superset(&[[230, 159, 0], [86, 180, 233], [0, 158, 115]].into()));
    style.plain = true;
    let greys = colours(UNIVERSE.draw(&["AB0+0"], &style).unwrap().png().unwrap());
    assert!(greys.contains(&[0; 3]) && greys.iter().all(|[r, g, b]| r == g && g == b));
    assert_refused(picture.save("figure.gif"), &["figure.gif", ".svg or .png"]);
}

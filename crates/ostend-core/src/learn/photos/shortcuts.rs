//! Whether the labels follow something that is seldom meant: the photos' size, brightness or border.

use ostend_base::words::percent;

use super::Study;

/// How many standard deviations from chance a measure's ranks must be. Seven are tried, and this passes one task in fifty.
const BEYOND_CHANCE: f64 = 2.9;
/// How far under the rule's accuracy a measure's may be, and still be as good.
const AS_WELL: f64 = 0.05;

/// A warning for each that does as well as a rule of this `accuracy`.
pub(super) fn found(study: &Study<'_>, labels: &[bool], accuracy: f64) -> Vec<String> {
    let scenes = || study.positions.iter().map(|&at| &study.examples.detailed_scenes()[at]);
    let tone = |part: usize| Vec::from_iter(study.gists.iter().map(|it| it.tones()[part]));
    let kinds = [
        (
            "size or shape",
            vec![scenes().map(|it| it.width * it.height).collect(), scenes().map(|it| it.width / it.height).collect()],
        ),
        ("brightness", vec![tone(0)]),
        (
            "border",
            vec![tone(1), tone(2), tone(3), tone(3).iter().zip(tone(1)).map(|(blue, red)| blue - red).collect()],
        ),
    ];
    let warning = |(name, measures): (&str, Vec<Vec<f32>>)| {
        let best = measures
            .iter()
            .filter_map(|it| separation(it, labels))
            .reduce(f64::max)
            .filter(|it| *it >= accuracy - AS_WELL)?;
        Some(format!(
            "Possible shortcut: the photos' {name} alone gets {} of the labels right. Unless that is the point, add examples \
             that differ in it.",
            percent(best)
        ))
    };
    kinds.into_iter().filter_map(warning).collect()
}

/// The balanced accuracy of the best cut, unless the values' ranks may be chance (Mann and Whitney's test).
fn separation(values: &[f32], labels: &[bool]) -> Option<f64> {
    let [no, yes] = [false, true]
        .map(|label| Vec::from_iter(values.iter().zip(labels).filter(|it| *it.1 == label).map(|it| *it.0)));
    let share = |side: &[f32], cut: f32| side.iter().filter(|&&it| it <= cut).count() as f64 / side.len() as f64;
    let lead: f64 = yes.iter().flat_map(|a| no.iter().map(move |b| f64::from(a > b) - f64::from(a < b))).sum();
    let deviation = ((yes.len() * no.len() * (values.len() + 1)) as f64 / 3.0).sqrt();
    let best = values.iter().map(|&cut| (share(&no, cut) - share(&yes, cut)).abs()).fold(0.0, f64::max);
    (lead.abs() >= BEYOND_CHANCE * deviation).then_some(0.5 + best / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_difference_beyond_chance_counts() {
        let labels: Vec<bool> = (0..20).map(|at| at < 10).collect();
        let of = |value: fn(usize) -> usize| separation(&Vec::from_iter((0..20).map(|at| value(at) as f32)), &labels);
        assert_eq!((of(|at| at), of(|at| 20 - at), of(|at| usize::from(at < 9))), (Some(1.0), Some(1.0), Some(0.95)));
        assert_eq!((of(|_| 640), of(|at| at % 3)), (None, None));
        assert_eq!(separation(&[1.0, 2.0, 3.0, 4.0], &[true, true, false, false]), None);
    }
}

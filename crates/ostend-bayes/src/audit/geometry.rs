//! Boxes whose size, shape or place is odd for their kind, and those that fit another kind better.

use ostend_lang::relational::Statistic;
use ostend_scene::BoundingBox;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::census::{Census, Entry, size};
use super::{Exception, Fault, HABIT, Kind, blame};

/// With fewer boxes, a kind has no usual size.
const FEW: usize = 6;
/// The degrees of freedom of each measure's Student distribution, since real boxes have long tails.
const FREEDOM: f64 = 8.0;
/// The least spread of a log size or aspect, and of a place.
const LEAST_SPREAD: [f32; 2] = [0.04, 0.01];
/// The logs of the factors by which a slip of one edge changes a side, in steps of this; and how far any other moves the log size
/// and the log aspect.
const SLIPS: [f32; 7] = [-2.6, -2.1, -1.6, -1.1, -0.6, 0.7, 1.2];
const STEP: f32 = 0.5;
const BOTCH: [f32; 2] = [0.9, 0.9];
/// How much more a box that the image's edge cuts may stray.
const CUT: f32 = 1.5;
/// The most kinds that a box is tried as.
const MOST_KINDS: usize = 128;
/// Within this many spreads, a box is unremarkable.
const PLAIN: f32 = 2.0;

/// The usual value of a measure and its spread, which a few odd values do not move.
#[derive(Clone, Copy)]
struct Usual {
    centre: f32,
    spread: f32,
}

impl Usual {
    fn of(values: impl Iterator<Item = f32> + Clone, least: f32) -> Self {
        let (centre, count) = (Statistic::Median.of(values.clone()), values.clone().count() as f32);
        let spread = 1.48 * Statistic::Median.of(values.map(|it| (it - centre).abs()));
        Self { centre, spread: spread.max(least) * (1.0 + 3.0 / count) }
    }

    fn distance(&self, value: f32) -> f32 {
        ((value - self.centre) / self.spread).abs()
    }

    fn density(&self, value: f32) -> f64 {
        let squared = f64::from(self.distance(value)).powi(2);
        0.387 / f64::from(self.spread) * (1.0 + squared / FREEDOM).powf(-(FREEDOM + 1.0) / 2.0)
    }

    fn with_spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }
}

/// What a kind's boxes are like.
struct Form {
    kind: Kind,
    count: usize,
    /// How far their size follows that of the scene's other boxes.
    perspective: f32,
    size: Usual,
    /// The size of one that is its scene's only one, which may be a close-up, if there are enough such.
    single_size: Option<Usual>,
    aspect: Usual,
    /// Across and down the image.
    place: [Usual; 2],
    /// For each kind that holds some, and for none: their share, and where down it they lie.
    hosts: FxHashMap<Option<u32>, (f64, Option<Usual>)>,
    /// How many scenes have each number of them.
    tallies: FxHashMap<usize, f64>,
}

/// A box as a form reads it.
#[derive(Clone, Copy)]
struct Measures {
    size: f32,
    nearness: f32,
    aspect: f32,
    place: [f32; 2],
    host: Option<u32>,
    down: f32,
    is_cut: bool,
    /// How many objects of its scene are of its kind.
    alike: usize,
}

fn down(bounds: BoundingBox, host: BoundingBox) -> f32 {
    (bounds.centre().1 - host.y0) / host.height()
}

impl Measures {
    fn of(entry: &Entry, census: &Census<'_>) -> Self {
        let (scene, bounds) = (&census.scenes[entry.scene as usize], entry.bounds);
        let (x, y) = bounds.centre();
        let host = entry.host.map(|(at, _)| scene.objects[at as usize].bounds);
        let own = &census.kinds[census.kind(entry.scene as usize, entry.object as usize)];
        Self {
            size: size(bounds, scene),
            nearness: entry.nearness,
            aspect: (bounds.width() / bounds.height()).ln(),
            place: [x / scene.width, y / scene.height],
            host: entry.host.map(|(_, kind)| kind),
            down: host.map_or(f32::NAN, |host| down(bounds, host)),
            is_cut: bounds.x0.min(bounds.y0).min(scene.width - bounds.x1).min(scene.height - bounds.y1) < 2.0,
            alike: own.partition_point(|it| it.scene <= entry.scene) - own.partition_point(|it| it.scene < entry.scene),
        }
    }
}

impl Form {
    fn of(census: &Census<'_>, kind: Kind, boxes: &[Measures]) -> Self {
        let groups = census.kinds[kind].chunk_by(|a, b| a.scene == b.scene);
        let mut tallies = FxHashMap::from_iter([(0, (census.scenes.len() - groups.clone().count()) as f64)]);
        groups.for_each(|group| *tallies.entry(group.len()).or_default() += 1.0);
        let usual = |of: &dyn Fn(&Measures) -> f32, least| Usual::of(boxes.iter().map(of), least);
        let sized = [0.0, 0.5, 1.0].map(|share| (share, usual(&|it| it.size - share * it.nearness, LEAST_SPREAD[0])));
        let (perspective, size) =
            sized.into_iter().min_by(|a, b| a.1.spread.total_cmp(&b.1.spread)).unwrap_or(sized[0]);
        let singles = boxes.iter().filter(|it| it.alike == 1).map(|it| it.size - perspective * it.nearness);
        let single_size = (singles.clone().count() >= FEW).then(|| Usual::of(singles, LEAST_SPREAD[0]));
        let mut downs = FxHashMap::<_, Vec<f32>>::default();
        boxes.iter().for_each(|it| downs.entry(it.host).or_default().push(it.down));
        let host = |(host, downs): (Option<u32>, Vec<f32>)| {
            let place = (host.is_some() && downs.len() >= 3 * FEW)
                .then(|| Usual::of(downs.iter().copied(), 4.0 * LEAST_SPREAD[1]));
            (host, (downs.len() as f64 / boxes.len() as f64, place))
        };
        Self {
            kind,
            count: boxes.len(),
            perspective,
            size,
            single_size,
            aspect: usual(&|it| it.aspect, LEAST_SPREAD[0]),
            place: [0, 1].map(|axis| usual(&|it| it.place[axis], LEAST_SPREAD[1])),
            hosts: downs.into_iter().map(host).collect(),
            tallies,
        }
    }

    /// The size and the aspect that a box has, each with what is usual.
    fn outline(&self, it: &Measures) -> [(Usual, f32); 2] {
        let widened = |usual: Usual| usual.with_spread(usual.spread * if it.is_cut { CUT } else { 1.0 });
        let size = self.single_size.filter(|_| it.alike == 1).unwrap_or(self.size);
        [(widened(size), it.size - self.perspective * it.nearness), (widened(self.aspect), it.aspect)]
    }

    fn density(&self, it: &Measures) -> f64 {
        self.outline(it).iter().map(|(usual, value)| usual.density(*value)).product()
    }

    /// The same for a box that was drawn badly.
    fn slipped(&self, it: &Measures) -> f64 {
        let [(size, has_size), (aspect, has_aspect)] = self.outline(it);
        let blurred = |usual: Usual, blur: f32| usual.with_spread(usual.spread.hypot(blur));
        let edges = SLIPS.iter().flat_map(|&log| [(log, log), (log, -log)]);
        let by_edge = edges.map(|(log, turn)| {
            blurred(size, STEP / 4.0).density(has_size - log / 2.0)
                * blurred(aspect, STEP / 2.0).density(has_aspect - turn)
        });
        let botched = blurred(size, BOTCH[0]).density(has_size) * blurred(aspect, BOTCH[1]).density(has_aspect);
        botched.midpoint(by_edge.sum::<f64>() / SLIPS.len() as f64)
    }

    /// How much commoner a scene is with one fewer of the kind than with `count`.
    fn surplus(&self, count: usize) -> f64 {
        let scenes = |count: usize| self.tallies.get(&count).unwrap_or(&0.0) + 2.0;
        scenes(count - 1) / scenes(count)
    }

    /// The share of its boxes that have this one's host, besides any that is `its_own`.
    fn hosted(&self, it: &Measures, its_own: bool) -> f64 {
        let count = self.hosts.get(&it.host).map_or(0.0, |(share, _)| share * self.count as f64) - f64::from(its_own);
        (count + 0.5) / (self.count as f64 + 1.0)
    }

    /// The likeliest fault of one of its boxes, and how many times likelier the box is for faults than without. `downs` are
    /// where it lies down each box of its host's kind that it overlaps, since in a crowd any of them may be its own.
    fn suspect(&self, it: &Measures, downs: &[f32], others: &[&Self], all: f64) -> Option<(Fault, f64)> {
        let (outline, mut faults) = (self.outline(it), Vec::new());
        let [size, aspect] = outline.map(|(usual, value)| (usual.distance(value), value - usual.centre));
        if size.0.max(aspect.0) > PLAIN {
            let fault =
                if size.0 > aspect.0 { Fault::Size((2.0 * size.1).exp()) } else { Fault::Shape(aspect.1.exp()) };
            faults.push((fault, self.slipped(it) / self.density(it)));
            let own = self.density(it) * self.hosted(it, true) / self.surplus(it.alike);
            // A wrong name falls on any kind, the common ones more often.
            let chance = |other: &Self| other.count as f64 / (self.count as f64 * all * others.len() as f64).sqrt();
            let others = others.iter().filter(|other| other.kind != self.kind);
            faults.extend(others.map(|other| {
                (Fault::Swapped(other.kind), chance(other) * other.density(it) * other.hosted(it, false) / own)
            }));
        }
        let usual = self.hosts.get(&it.host).and_then(|(_, usual)| *usual);
        let in_host = usual.and_then(|usual| downs.iter().map(|&down| usual.density(down)).reduce(f64::max));
        let in_image: f64 = self.place.iter().zip(it.place).map(|(usual, value)| usual.density(value)).product();
        // A box that strays is rarer than one that is drawn badly.
        faults.extend(in_host.into_iter().chain([in_image]).map(|density| (Fault::Place, 0.1 / density)));
        let ratio = faults.iter().map(|it| it.1).sum();
        faults.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(fault, _)| (fault, ratio))
    }
}

pub(super) fn find(census: &Census<'_>) -> Vec<Exception> {
    let boxes = |kind: Kind| {
        census.kinds[kind].iter().map(|it| (it, Measures::of(it, census))).filter(|(_, it)| it.size.is_finite())
    };
    let form = |kind: Kind| {
        let boxes = Vec::from_iter(boxes(kind).map(|(_, it)| it));
        (boxes.len() >= FEW).then(|| Form::of(census, kind, &boxes))
    };
    let forms: Vec<Form> = (0..census.kinds.len()).into_par_iter().filter_map(form).collect();
    let mut commonest = Vec::from_iter(forms.iter().filter(|it| it.kind + 1 < census.kinds.len()));
    ostend_base::sort_by_key(&mut commonest, |it| std::cmp::Reverse(it.count));
    commonest.truncate(MOST_KINDS);
    let all = forms.iter().map(|it| it.count as f64).sum();
    let of_kind = |form: &Form| {
        let exception = |(entry, measures): (&Entry, Measures)| {
            let hosts = census.company(entry).filter(|(kind, _)| Some(*kind as u32) == measures.host);
            let downs = Vec::from_iter(hosts.map(|(_, host)| down(entry.bounds, host)));
            let (fault, ratio) = form.suspect(&measures, &downs, &commonest, all)?;
            let host = entry.host.filter(|_| fault == Fault::Place).map(|(at, _)| at as usize);
            let objects = || [entry.object as usize].into_iter().chain(host).collect();
            (blame(ratio) >= super::LISTED).then(|| Exception {
                scene: entry.scene as usize,
                objects: objects(),
                fault,
                score: blame(ratio),
            })
        };
        let mut found = Vec::from_iter(boxes(form.kind).filter_map(exception));
        // Many boxes that are odd alike are a second form of the kind.
        let mut alike = FxHashMap::<_, f64>::default();
        let key = |it: &Exception| {
            (std::mem::discriminant(&it.fault), matches!(it.fault, Fault::Size(..1.0) | Fault::Shape(..1.0)))
        };
        found.iter().filter(|it| it.score > 0.5).for_each(|it| *alike.entry(key(it)).or_default() += 1.0);
        let room = 2.0 + 2.0 * HABIT * form.count as f64;
        found.iter_mut().for_each(|it| it.score *= (room / alike.get(&key(it)).unwrap_or(&1.0)).min(1.0).powi(2));
        found
    };
    forms.par_iter().flat_map_iter(of_kind).collect()
}

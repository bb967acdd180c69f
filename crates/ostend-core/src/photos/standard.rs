//! Good photos as a standard: what another has that they all lack, and what it lacks of theirs.

use std::sync::OnceLock;

use ostend_vision::sight::{Look, Spot};
use serde::{Deserialize, Serialize};

use super::Packed;
use super::patches::least;

/// A photo's patches at several depths.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Specimen {
    columns: usize,
    depths: Vec<Packed>,
    #[serde(skip)]
    unpacked: OnceLock<Vec<Vec<f32>>>,
}

/// How a photo departs from good ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blemishes {
    /// Its spots that are furthest from any of theirs.
    pub odd: Vec<Spot>,
    /// Of the good photo that it lacks least of, the spots that are furthest from any of its own.
    pub missing: Vec<Spot>,
}

impl Specimen {
    pub fn of(looks: &[Look]) -> Self {
        let depths = looks.iter().map(|it| Packed(it.patches().clone())).collect();
        Self { columns: looks.first().map_or(0, Look::columns), depths, unpacked: OnceLock::new() }
    }

    pub(super) fn is_sound(&self) -> bool {
        let shape = |it: &Packed| (it.0.width(), it.0.bytes().len());
        self.grid().is_some() && self.depths.iter().all(|it| shape(it) == shape(&self.depths[0]))
    }

    fn grid(&self) -> Option<Look> {
        Look::of(self.depths.first()?.0.clone(), self.columns)
    }

    fn rows(&self) -> &[Vec<f32>] {
        self.unpacked.get_or_init(|| self.depths.iter().map(|it| it.0.rows()).collect())
    }

    /// Each depth finds its own nearest patches, and the distances are averaged. It gives `None` if there are no good photos,
    /// or models of other sizes saw them.
    pub fn blemishes(&self, good: &[&Self]) -> Option<Blemishes> {
        let width = self.depths.first()?.0.width();
        if good.iter().any(|it| it.depths.len() != self.depths.len() || it.depths[0].0.width() != width) {
            return None;
        }
        let compare = |other: &&Self| {
            Vec::from_iter(self.rows().iter().zip(other.rows()).map(|(own, its)| Look::nearest(own, its, width)))
        };
        let compared = Vec::from_iter(good.iter().map(compare));
        let lacked = |(other, depths): (&&Self, &Vec<[Vec<f32>; 2]>)| {
            Some(other.grid()?.spots(&mean(depths.iter().map(|[_, back]| back.clone()))))
        };
        let missing = good.iter().zip(&compared).filter_map(lacked).min_by(|a, b| worst(a).total_cmp(&worst(b)))?;
        let nearest = (0..self.depths.len()).map(|depth| least(compared.iter().map(|each| &each[depth][0][..])));
        Some(Blemishes { odd: self.grid()?.spots(&mean(nearest)), missing })
    }
}

/// The distance of the furthest.
pub(crate) fn worst(spots: &[Spot]) -> f32 {
    spots.iter().map(|it| it.distance).fold(0.0, f32::max)
}

fn mean(lists: impl ExactSizeIterator<Item = Vec<f32>>) -> Vec<f32> {
    let count = lists.len() as f32;
    let sums = lists.reduce(|sums, list| sums.iter().zip(list).map(|(sum, it)| sum + it).collect());
    sums.into_iter().flatten().map(|sum| sum / count).collect()
}

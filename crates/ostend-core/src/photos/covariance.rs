//! How alike photos are, before any label says which way of comparing them matters.

use ostend_vision::sight::{Photo, similarities};

use super::Photos;
use super::likeness::SUBJECT_PRIOR;
use crate::{Control, Dataset, Error, Result};

impl Photos {
    /// The covariance of each of the first `rows` photos with every one. A photo's variance is 1 on average.
    pub fn covariances(&self, photos: &Dataset, rows: usize, control: &Control) -> Result<Vec<Vec<f64>>> {
        // A rule in words never needs DINOv2.
        let see = |_, photo: &Photo<'_>| {
            Ok((photo.gist()?, (!self.memory.examples.is_empty()).then(|| photo.pooled()).transpose()?))
        };
        let seen = photos
            .look(&self.sight_for(photos), control, &see)?
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(Error::input)?;
        let vectors = Vec::from_iter(seen.iter().map(|(gist, pooled)| {
            let of_patches = pooled.iter().flat_map(|it| it.vectors()).map(Vec::as_slice);
            Vec::from_iter([gist.subject(), gist.parts()].into_iter().chain(of_patches))
        }));
        let (views, mut all) = (vectors.first().map_or(0, Vec::len), vec![vec![0.0; vectors.len()]; rows]);
        for view in 0..views {
            let mut mean = vec![0.0; vectors[0][view].len()];
            vectors
                .iter()
                .for_each(|own| mean.iter_mut().zip(own[view]).for_each(|(sum, it)| *sum += it / vectors.len() as f32));
            let centred =
                Vec::from_iter(vectors.iter().flat_map(|own| own[view].iter().zip(&mean).map(|(it, mean)| it - mean)));
            let variance = f64::from(ostend_vision::sight::dot(&centred, &centred)).max(1e-9) / vectors.len() as f64;
            let share = if view == 0 { SUBJECT_PRIOR } else { 1.0 } / (views as f64 - 1.0 + SUBJECT_PRIOR);
            let products = similarities(&centred[..rows * mean.len()], &centred, mean.len());
            all.iter_mut().flatten().zip(products).for_each(|(sum, it)| *sum += share * f64::from(it) / variance);
        }
        Ok(all)
    }
}

//! The examples as the models see them.

use std::collections::BTreeMap;

use ostend_bayes::photos::WordScores;
use ostend_scene::Label;
use ostend_vision::sight::{Directions, Gist, Lexicon, Look, Photo, Pooled, similarities};

use super::Allowed;
use crate::photos::{Exemplar, MOST_COMPARED, Packed, Pairs, Sample, Views};
use crate::{Control, Dataset, Error, Example, Result};

/// The most examples that are learnt from. The likeness takes the cube of their number.
const MOST_EXAMPLES: usize = 1024;

pub(super) struct Study<'a> {
    pub examples: &'a Dataset,
    pub allowed: &'a Allowed,
    /// Where each photo here stands among the examples. Their order depends only on their labels and content.
    pub positions: Vec<usize>,
    pub labels: Vec<Label>,
    pub gists: Vec<Gist>,
    /// Empty if only phrases are allowed.
    pooled: Vec<Pooled>,
    /// Empty unless there are pairs.
    looks: Vec<Look>,
    pub pairs: Option<Pairs>,
    pub lexicon: Lexicon,
    /// A row for each phrase.
    pub embeddings: Vec<f32>,
    pub scores: WordScores,
    /// The limits that were met, in words.
    pub limits: Vec<String>,
}

impl<'a> Study<'a> {
    pub fn new(examples: &'a Dataset, allowed: &'a Allowed, control: &Control) -> Result<Self> {
        let has_negatives = examples.labels().iter().any(|it| *it != Some(Label::Truth(true)));
        let has_likeness = allowed.allows("likeness") && has_negatives;
        let has_odd = allowed.allows("odd");
        let chosen = fairly(examples, if has_odd && !has_likeness { MOST_COMPARED } else { MOST_EXAMPLES });
        let lexicon = examples.sight().lexicon(&allowed.words, &|phrase| allowed.allows(phrase), control)?;
        let (positions, gists, pooled) = seen_in_order(examples, chosen, has_likeness || has_odd, control)?;
        let is_compared = (2..=MOST_COMPARED).contains(&pooled.len()) && !allowed.is_hasty;
        let compared = examples.select(if is_compared { &positions } else { &[] });
        let looks = compared.look(&examples.sight(), &control.without_progress(), &|_, photo| photo.look())?;
        let looks = looks.into_iter().collect::<Result<Vec<_>, _>>().map_err(Error::input)?;
        let kept = Vec::from_iter(positions.iter().map(|&at| examples.comparisons(at)));
        let embeddings = lexicon.directions.rows();
        Ok(Self {
            examples,
            allowed,
            labels: positions.iter().filter_map(|&at| examples.labels()[at].clone()).collect(),
            pairs: is_compared.then(|| Pairs::of(&looks, &kept, control)).transpose()?,
            scores: WordScores { rows: scores(&gists, &lexicon, &embeddings), own: allowed.words.len() },
            limits: limits(examples.len(), positions.len(), pooled.len()),
            positions,
            gists,
            pooled,
            looks,
            lexicon,
            embeddings,
        })
    }

    /// What a likeness is made of, if one is allowed.
    pub fn views(&self) -> Option<Views> {
        let samples = self
            .gists
            .iter()
            .zip(&self.pooled)
            .map(|(gist, pooled)| Sample { gist: gist.clone(), pooled: pooled.clone() });
        let views = || Views::new(&Vec::from_iter(samples), self.pairs.as_ref(), &self.scores, &self.embeddings);
        (self.allowed.allows("likeness") && self.has_phrases()).then(views)
    }

    pub fn has_phrases(&self) -> bool {
        !self.lexicon.phrases.is_empty()
    }

    /// For each example, the distance of its oddest spot from the other examples with a label, if there are two of those.
    pub fn oddness(&self, label: &Label) -> Option<Vec<f64>> {
        let references = || (0..self.labels.len()).filter(|&at| self.labels[at] == *label);
        let pairs = self.pairs.as_ref().filter(|_| self.allowed.allows("odd") && references().count() > 1)?;
        let spots = |at: usize| self.looks[at].spots(&pairs.against(at, references()));
        Some(
            (0..self.labels.len())
                .map(|at| spots(at).iter().map(|it| it.distance).fold(0.0, f32::max).into())
                .collect(),
        )
    }

    pub fn example(&self, at: usize) -> Example {
        Example { position: self.positions[at], id: self.examples.detailed_scenes()[self.positions[at]].id.clone() }
    }

    pub fn exemplar(&self, at: usize) -> Exemplar {
        let subject = self.gists[at].subject();
        Exemplar {
            id: self.example(at).id,
            label: self.labels[at].to_string(),
            digest: self.examples.digest(self.positions[at]),
            subject: Packed(Directions::new(subject, subject.len())),
            patches: self.pairs.as_ref().map(|_| Packed(self.looks[at].patches().clone())),
        }
    }
}

/// The chosen examples' positions, gists and any pooled looks, sorted by label and content, so that file names change no rule.
fn seen_in_order(
    examples: &Dataset,
    chosen: Vec<usize>,
    with_looks: bool,
    control: &Control,
) -> Result<(Vec<usize>, Vec<Gist>, Vec<Pooled>)> {
    let see = |_, photo: &Photo<'_>| Ok((photo.gist()?, with_looks.then(|| photo.pooled()).transpose()?));
    let seen = examples.select(&chosen).look(&examples.sight(), control, &see)?;
    let seen = seen.into_iter().collect::<Result<Vec<_>, _>>().map_err(Error::input)?;
    let mut seen: Vec<_> = chosen.into_iter().zip(seen).collect();
    seen.sort_by_cached_key(|(at, (gist, _))| (&examples.labels()[*at], gist.subject()[0].to_bits()));
    let (positions, (gists, looks)): (_, (_, Vec<_>)) = seen.into_iter().unzip();
    Ok((positions, gists, looks.into_iter().flatten().collect()))
}

/// For each photo, the score of each phrase.
fn scores(gists: &[Gist], lexicon: &Lexicon, embeddings: &[f32]) -> Vec<Vec<f32>> {
    let subjects = Vec::from_iter(gists.iter().flat_map(Gist::subject).copied());
    let cosines = similarities(&subjects, embeddings, lexicon.directions.width());
    let row = |(cosines, gist): (&[f32], &Gist)| cosines.iter().map(|&it| gist.score(it)).collect();
    cosines.chunks(lexicon.phrases.len().max(1)).zip(gists).map(row).collect()
}

fn limits(given: usize, studied: usize, with_patches: usize) -> Vec<String> {
    let mut limits = Vec::new();
    if studied < given {
        limits.push(format!("The rule was learnt from {studied} of the {given} photos, which is the limit."));
    }
    if with_patches > MOST_COMPARED {
        limits.push(format!(
            "Past {MOST_COMPARED} photos, patches are pooled and odd spots are not tried; --forbid likeness tries them."
        ));
    }
    limits
}

/// The positions of at most so many examples, as evenly shared between the labels as they allow.
fn fairly(examples: &Dataset, most: usize) -> Vec<usize> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    examples.labels().iter().enumerate().for_each(|(at, label)| groups.entry(label).or_default().push(at));
    let (mut groups, mut chosen): (Vec<_>, Vec<usize>) = (groups.into_values().collect(), Vec::new());
    ostend_base::sort_by_key(&mut groups, Vec::len);
    for (done, group) in groups.iter().enumerate() {
        let count = (most.saturating_sub(chosen.len()) / (groups.len() - done)).clamp(1, group.len());
        chosen.extend((0..count).map(|at| group[at * group.len() / count]));
    }
    chosen
}

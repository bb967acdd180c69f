//! Computing the percepts that a rule asks for, as attributes of scenes and of their objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use ostend_lang::relational::Percept;
use ostend_scene::{Attribute, Attributes, Object, Scene, Schema, Value};
use ostend_vision::sight::{Gist, Look, Photo, Spot, dot};

use super::patches::{Compared, Comparisons, Patches, least};
use super::{Glance, Likeness, Memory, Packed, Photos, Sample, Specimen};
use crate::{Control, Dataset, Error, ErrorKind, Result};

/// How many objects of one photo are cropped. Each takes as long as a photo.
const MOST_CROPS: usize = 64;
const NEAREST: usize = 3;

/// What is wanted of each photo.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Each with whether it is of objects.
    pub percepts: &'a [(Percept, bool)],
    /// If objects are cropped, those that score under this are not, and their scores become 0.
    pub floor: f32,
    /// Whether to say what made each likeness's answer.
    pub with_glances: bool,
}

/// A photo, and any comparisons that are kept of it.
type Known<'a, 'b> = (&'a Photo<'b>, Option<&'a Comparisons>);

/// A [`Glance`] for the label of each likeness that was asked for.
pub(crate) type Glances = BTreeMap<String, Glance>;

impl Photos {
    /// Adds percepts to the scenes of a dataset, which may have been restated, or says for each why it could not.
    pub fn perceive(
        &self,
        dataset: &Dataset,
        (schema, scenes): (&mut Schema, &mut [Scene]),
        request: Request<'_>,
        control: &Control,
    ) -> Result<Vec<Result<Glances, String>>> {
        let (sight, mut phrases) = (self.sight_for(dataset), BTreeMap::new());
        for phrase in request.percepts.iter().flat_map(|(percept, _)| percept.phrases()) {
            let kept = self.memory.phrases.get(phrase).map(|it| it.0.clone());
            phrases.insert(phrase.as_str(), kept.map_or_else(|| sight.phrase(phrase, control), Ok)?.rows());
        }
        let mut asked = Asked { memory: &self.memory, phrases, of_scene: Vec::new(), of_objects: Vec::new(), request };
        for (percept, is_of_objects) in request.percepts {
            let (list, attributes) = if *is_of_objects {
                (&mut asked.of_objects, &mut schema.objects)
            } else {
                (&mut asked.of_scene, &mut schema.scene)
            };
            list.push((percept, place(attributes, percept)));
        }
        let seen = dataset
            .look(&sight, control, &|at, photo| asked.of(&scenes[at], (photo, dataset.comparisons(at)), control))?;
        let keep = |scene: &mut Scene, (seen, glances)| {
            *scene = seen;
            glances
        };
        Ok(scenes.iter_mut().zip(seen).map(|(scene, seen)| seen.map(|seen| keep(scene, seen))).collect())
    }
}

impl Memory {
    /// Keeps the embeddings of the phrases of some percepts.
    pub fn keep_phrases(&mut self, percepts: &[(Percept, bool)], dataset: &Dataset, control: &Control) -> Result<()> {
        for phrase in percepts.iter().flat_map(|(percept, _)| percept.phrases()) {
            self.phrases.insert(phrase.clone(), Packed(dataset.sight().phrase(phrase, control)?));
        }
        Ok(())
    }

    /// `compared` is empty if the likeness keeps no patches.
    fn glance(&self, likeness: &Likeness, sample: &Sample, look: &Look, compared: &[Arc<Compared>]) -> Glance {
        let distance = |at: usize| {
            let by_patches = compared.get(at).map_or(1.0, |it| it.apart[0]);
            (by_patches * (1.0 - dot(sample.gist.subject(), &self.examples[at].subject.0.rows())), at)
        };
        let mut ranked: Vec<_> = (0..self.examples.len()).map(distance).collect();
        ostend_base::sort_by(&mut ranked, |a, b| a.0.total_cmp(&b.0));
        Glance { nearest: ranked.iter().take(NEAREST).map(|it| it.1).collect(), heat: likeness.heat(look, compared) }
    }

    /// `compared` is what [`Self::compare`] gave for all the examples, if that is at hand.
    fn odd_spots(&self, known: Known<'_, '_>, label: &str, compared: &[Arc<Compared>]) -> Result<Vec<Spot>> {
        let own = match compared {
            [] => self.compare(known, self.references(label))?,
            _ => self.references(label).map(|it| compared[it].clone()).collect(),
        };
        Ok(known.0.look()?.spots(&least(own.iter().map(|it| &it.own[..]))))
    }

    /// A photo against each of these examples.
    fn compare(
        &self,
        (photo, kept): Known<'_, '_>,
        examples: impl Iterator<Item = usize>,
    ) -> Result<Vec<Arc<Compared>>> {
        let mut own = None;
        let each = |at: usize| {
            let other = self.patches()[at].as_ref().ok_or_else(other_models)?;
            if let Some(known) = kept.and_then(|it| it.with(other)) {
                return Ok(known);
            }
            photo.check()?;
            let own: &Patches = match &mut own {
                Some(own) => own,
                none => none.insert(Patches::of(photo.look()?.patches())),
            };
            let [compared, _] = (own.width() == other.width()).then(|| own.compare(other)).ok_or_else(other_models)?;
            kept.inspect(|it| it.keep(other, &compared));
            Ok(compared)
        };
        examples.map(each).collect()
    }
}

fn other_models() -> Error {
    Error::new(
        ErrorKind::Rule,
        "the rule was learnt with models of other sizes; leave out --checkpoint, or learn it again",
    )
}

fn place(attributes: &mut Attributes, percept: &Percept) -> usize {
    let name = percept.to_string();
    attributes.position(&name).unwrap_or_else(|| {
        attributes.attributes.push(Attribute::numeric(name));
        attributes.attributes.len() - 1
    })
}

struct Asked<'a> {
    memory: &'a Memory,
    phrases: BTreeMap<&'a str, Vec<f32>>,
    /// Each with the position of its attribute.
    of_scene: Vec<(&'a Percept, usize)>,
    of_objects: Vec<(&'a Percept, usize)>,
    request: Request<'a>,
}

impl Asked<'_> {
    fn of(&self, scene: &Scene, known: Known<'_, '_>, control: &Control) -> Result<(Scene, Glances)> {
        let (photo, mut glances) = (known.0, Glances::new());
        let (mut scene, memory, mut compared) = (scene.clone(), self.memory, Vec::new());
        for &(percept, at) in &self.of_scene {
            let value = match percept {
                Percept::Likeness(label) => {
                    let (likeness, sample) =
                        (&memory.likenesses[label], Sample { gist: photo.gist()?, pooled: photo.pooled()? });
                    if likeness.uses_patches() && compared.is_empty() {
                        compared = memory.compare(known, 0..memory.examples.len())?;
                    }
                    let log_odds = likeness.log_odds(&sample, &compared).ok_or_else(other_models)?;
                    if self.request.with_glances {
                        glances.insert(label.clone(), memory.glance(likeness, &sample, &photo.look()?, &compared));
                    }
                    log_odds
                }
                _ => self.shows(percept, &photo.gist()?)?,
            };
            scene.values.resize(scene.values.len().max(at + 1), Value::MISSING);
            scene.values[at] = Value::number(value);
        }
        let mut blemishes = None;
        for &(percept, at) in self.of_objects.iter().filter(|(it, _)| it.is_of_spots()) {
            if !memory.standard.is_empty() && blemishes.is_none() {
                let found = Specimen::of(&photo.looks()?).blemishes(&Vec::from_iter(&memory.standard));
                blemishes = Some(found.ok_or_else(other_models)?);
            }
            let spots = match (percept, &blemishes) {
                (Percept::Missing(_), Some(found)) => found.missing.clone(),
                (_, Some(found)) => found.odd.clone(),
                (Percept::Odd(label), None) => memory.odd_spots(known, label, &compared)?,
                (_, None) => Vec::new(),
            };
            for spot in spots {
                let mut object = Object::new(spot.bounds.scaled(scene.width, scene.height), []);
                object.set(at, Value::number(spot.distance));
                scene.objects.push(object);
            }
        }
        let words: Vec<_> = self.of_objects.iter().filter(|(it, _)| matches!(it, Percept::Shows { .. })).collect();
        if !words.is_empty() {
            self.crop(&mut scene, &words, photo, control)?;
        }
        Ok((scene, glances))
    }

    fn crop(
        &self,
        scene: &mut Scene,
        words: &[&(&Percept, usize)],
        photo: &Photo<'_>,
        control: &Control,
    ) -> Result<()> {
        scene.objects.iter_mut().filter(|it| it.score < self.request.floor).for_each(|it| it.score = 0.0);
        let mut objects: Vec<_> =
            scene.objects.iter_mut().filter(|it| it.score >= self.request.floor && !it.bounds.is_none()).collect();
        if objects.len() > MOST_CROPS {
            control.warn(format_args!(
                "{}: `shows` looks at only the {MOST_CROPS} surest of its {} objects",
                scene.id,
                objects.len()
            ));
            ostend_base::sort_by(&mut objects, |a, b| b.score.total_cmp(&a.score));
        }
        for object in objects.into_iter().take(MOST_CROPS) {
            control.check()?;
            let gist = photo.crop(object.bounds.scaled(1.0 / scene.width, 1.0 / scene.height))?;
            for &&(percept, at) in words {
                object.set(at, Value::number(self.shows(percept, &gist)?));
            }
        }
        Ok(())
    }

    fn shows(&self, percept: &Percept, gist: &Gist) -> Result<f32> {
        let Percept::Shows { phrases, against } = percept else { return Ok(f32::NAN) };
        let score = |phrase: &String| {
            let row = Some(&self.phrases[phrase.as_str()]).filter(|it| it.len() == gist.subject().len());
            row.map(|row| gist.score(dot(gist.subject(), row))).ok_or_else(other_models)
        };
        let mean =
            |side: &[String]| Ok::<_, Error>(side.iter().map(score).sum::<Result<f32>>()? / side.len().max(1) as f32);
        Ok(mean(phrases)? - mean(against)?)
    }
}

//! Predicates that users compute in their own code.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use ostend_lang::relational;
use ostend_scene::{BoundingBox, Kind, Object, Outline, Scene, Schema};

use crate::{Error, ErrorKind, Result, scene};

/// How many answers one predicate keeps: about 70 MB.
const MOST_ANSWERS: usize = 3_500_000;

/// Why a [`Predicate`] has no answer.
pub type PredicateError = Box<dyn std::error::Error + Send + Sync>;

/// A test on one object or two, which rules may use like any word of the language. Closures are predicates.
///
/// It must depend only on the objects given: each answer is computed once and kept. It is also asked about made-up
/// objects. After an error it is not asked again, and the error comes back through [`Error::downcast_ref`].
pub trait Predicate: Send + Sync {
    /// Whether it holds of these objects.
    fn holds(&self, objects: &[ObjectView<'_>]) -> Result<bool, PredicateError>;
}

impl<F: Fn(&[ObjectView<'_>]) -> Result<bool, PredicateError> + Send + Sync> Predicate for F {
    fn holds(&self, objects: &[ObjectView<'_>]) -> Result<bool, PredicateError> {
        self(objects)
    }
}

/// An object, with the names of its attributes and values.
#[derive(Clone, Copy, Debug)]
pub struct ObjectView<'a> {
    schema: &'a scene::Schema,
    object: &'a Object,
    image_size: (f32, f32),
}

impl<'a> ObjectView<'a> {
    /// Its box in pixels, or [`BoundingBox::NONE`].
    pub fn bounds(&self) -> BoundingBox {
        self.object.bounds
    }

    /// Its polygon and key points, if it has any.
    pub fn outline(&self) -> Option<&'a Outline> {
        self.object.outline.as_deref()
    }

    /// The detector's confidence; 1 for an annotation.
    pub fn score(&self) -> f32 {
        self.object.score
    }

    /// The width and height of its image.
    pub fn image_size(&self) -> (f32, f32) {
        self.image_size
    }

    /// The attributes that it may have.
    pub fn schema(&self) -> &'a scene::Schema {
        self.schema
    }

    /// Its named value for an attribute, unless that is missing or numeric. A flag is `true` or `false`.
    pub fn value(&self, attribute: &str) -> Option<&'a str> {
        self.value_at(self.schema.position(attribute)?)
    }

    /// Its value for a numeric attribute, unless that is missing.
    pub fn number(&self, attribute: &str) -> Option<f32> {
        let position = self.schema.position(attribute)?;
        let value = self.object.value(position);
        (self.schema.attributes[position].kind == Kind::Numeric && !value.is_missing()).then(|| value.as_f32())
    }

    fn value_at(&self, position: usize) -> Option<&'a str> {
        self.schema.attributes[position].values.get(self.object.value(position).position()?).map(String::as_str)
    }

    /// Hashes by name, because one value has other positions in other schemas.
    fn hash_into(&self, hasher: &mut DefaultHasher) {
        let BoundingBox { x0, y0, x1, y1 } = self.bounds();
        [x0, y0, x1, y1, self.score(), self.image_size.0, self.image_size.1].map(f32::to_bits).hash(hasher);
        self.outline().into_iter().flat_map(|it| &it.points).for_each(|(name, _)| name.hash(hasher));
        self.outline().into_iter().flat_map(Outline::places).for_each(|(x, y)| [x, y].map(f32::to_bits).hash(hasher));
        for (position, attribute) in self.schema.attributes.iter().enumerate() {
            attribute.name.hash(hasher);
            match self.value_at(position) {
                Some(name) => name.hash(hasher),
                None => self.object.value(position).as_f32().to_bits().hash(hasher),
            }
        }
    }
}

/// A user's predicate as the engines call it: with no errors, and once for each object or pair.
pub(crate) struct Memoised {
    predicate: Box<dyn Predicate>,
    state: Mutex<State>,
    answered: Condvar,
}

#[derive(Default)]
struct State {
    answers: HashMap<u64, bool>,
    /// What some thread is asking now; others wait for its answer.
    asking: HashSet<u64>,
    failure: Option<PredicateError>,
}

/// Lets the waiting threads go on, even if the predicate panics.
struct Asking<'a>(&'a Memoised, u64);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.0.state().asking.remove(&self.1);
        self.0.answered.notify_all();
    }
}

impl Memoised {
    pub fn new(predicate: impl Predicate + 'static) -> Self {
        Self { predicate: Box::new(predicate), state: Mutex::default(), answered: Condvar::new() }
    }

    /// Fails with the error that the predicate gave since the last check, if it gave one.
    pub fn check(&self) -> Result<()> {
        self.state().failure.take().map_or(Ok(()), |failure| Err(Error::new(ErrorKind::Predicate, failure)))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl relational::Predicate for Memoised {
    fn holds(&self, schema: &Schema, scene: &Scene, objects: &[usize]) -> bool {
        let view =
            |&at: &usize| ObjectView { schema, object: &scene.objects[at], image_size: (scene.width, scene.height) };
        let views: Vec<_> = objects.iter().map(view).collect();
        let mut hasher = DefaultHasher::new();
        views.iter().for_each(|view| view.hash_into(&mut hasher));
        let key = hasher.finish();

        let waited = self.answered.wait_while(self.state(), |state| state.asking.contains(&key));
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = state.failure.as_ref().map(|_| false).or_else(|| state.answers.get(&key).copied()) {
            return known;
        }
        state.asking.insert(key);
        // The user's code may take a lock of its own, such as Python's, so this one is not held across it.
        drop(state);
        let _asking = Asking(self, key);
        let answer = self.predicate.holds(&views);
        let mut state = self.state();
        match answer {
            Ok(answer) => {
                if state.answers.len() >= MOST_ANSWERS {
                    state.answers.clear();
                }
                state.answers.insert(key, answer);
                answer
            }
            Err(failure) => {
                state.failure.get_or_insert(failure);
                false
            }
        }
    }
}

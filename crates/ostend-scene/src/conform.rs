//! Restating scenes in another schema, by the names of attributes and values.

use ostend_base::sort_by;
use ostend_base::words::some_of;

use crate::growing::GrowingSchema;
use crate::{Attribute, Attributes, Kind, Label, Scene, SceneSet, Schema, Value};

/// Restates scenes of one schema in another.
///
/// Attributes that the target lacks are dropped, and those that the source lacks are missing. A value that the target
/// lacks is added after the target's own, so every position keeps its meaning; but where it would have no true place
/// (in an order, a flag or a number), it is missing.
#[derive(Clone, Debug)]
pub struct Conformer {
    schema: Schema,
    objects: Sources,
    scene: Sources,
}

/// For each attribute of the target, its position in the source and how its values change.
type Sources = Vec<Option<(usize, Translation)>>;

#[derive(Clone, Debug)]
enum Translation {
    Same,
    ByPosition(Vec<Value>),
    /// From numbers to the values that are named by them, sorted by number.
    ByNumber(Vec<(f32, Value)>),
}

/// The named values of one attribute that a [`Conformer`] makes missing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// The attribute's name.
    pub attribute: String,
    /// The values, as a message lists them.
    pub values: String,
}

impl Loss {
    /// What to tell the user. `whose` is the target's owner, as in "the model's".
    pub fn warning(&self, whose: &str) -> String {
        let Self { attribute, values } = self;
        format!("{whose} `{attribute}` has no place for {values}, read as missing; give a value one name on both sides")
    }
}

impl Conformer {
    /// Prepares to restate scenes of `from` in `to`.
    pub fn new(from: &Schema, to: &Schema) -> Self {
        let ((of_objects, objects), (of_scene, scene)) =
            (Self::sources(from, to), Self::sources(&from.scene, &to.scene));
        Self { schema: Schema { objects: of_objects, scene: of_scene }, objects, scene }
    }

    fn sources(from: &Attributes, to: &Attributes) -> (Attributes, Sources) {
        let mut grown = GrowingSchema::starting_from(to);
        let source = |(position, target): (usize, &Attribute)| {
            let at = from.position(&target.name)?;
            let source = &from.attributes[at];
            if source.kind == Kind::Numeric {
                return Some((at, if target.kind == Kind::Numeric { Translation::Same } else { by_number(target) }));
            }
            let extends_order = source.kind == Kind::Ordered && source.values.starts_with(&target.values);
            let translate = |(index, name): (usize, &String)| {
                // A column of 0 and 1 alone is read as a flag, though it may be a number or a name elsewhere.
                let bit = (source.kind == Kind::Flag).then(|| index.to_string());
                if target.kind == Kind::Numeric {
                    return Value::parse_number(bit.as_ref().unwrap_or(name)).unwrap_or(Value::MISSING);
                }
                let found = grown.find(position, name).or_else(|| grown.find(position, bit.as_ref()?));
                let found = found.or_else(|| same_truth(name, target));
                let may_grow = target.kind == Kind::Categorical || (target.kind == Kind::Ordered && extends_order);
                found.unwrap_or_else(|| if may_grow { grown.intern(position, name) } else { Value::MISSING })
            };
            Some((at, Translation::ByPosition(source.values.iter().enumerate().map(translate).collect())))
        };
        let sources = to.attributes.iter().enumerate().map(source).collect();
        (grown.schema().clone(), sources)
    }

    /// The schema of restated scenes: the target, with any values added.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The target's attributes that the source lacks.
    pub fn missing_attributes(&self) -> impl Iterator<Item = &str> {
        let attributes = self.schema.attributes.iter().zip(&self.objects);
        attributes.filter(|(_, source)| source.is_none()).map(|(attribute, _)| attribute.name.as_str())
    }

    /// What restating scenes of `from` in `to` would lose of the attributes that both have.
    pub fn losses(from: &Schema, to: &Schema) -> Vec<Loss> {
        let loss = |from: &Attributes, (at, translation): &(usize, Translation)| {
            let (source, Translation::ByPosition(restated)) = (&from.attributes[*at], translation) else { return None };
            let lost = source.values.iter().zip(restated).filter(|(_, value)| value.is_missing());
            let values = some_of(lost.map(|(name, _)| format!("`{name}`")), 8);
            (!values.is_empty()).then(|| Loss { attribute: source.name.clone(), values })
        };
        let Self { objects, scene, .. } = Self::new(from, to);
        let of_objects = objects.iter().flatten().filter_map(|source| loss(from, source));
        of_objects.chain(scene.iter().flatten().filter_map(|source| loss(&from.scene, source))).collect()
    }

    /// Restates one scene.
    pub fn apply(&self, scene: &mut Scene) {
        fn restated<T: FromIterator<Value>>(sources: &Sources, values: &[Value]) -> T {
            let restate = |(at, translation): &(usize, Translation)| translation.of(*values.get(*at)?);
            sources.iter().map(|source| source.as_ref().and_then(restate).unwrap_or(Value::MISSING)).collect()
        }
        scene.objects.iter_mut().for_each(|object| object.values = restated(&self.objects, &object.values));
        scene.values = restated(&self.scene, &scene.values);
    }
}

impl Translation {
    fn of(&self, value: Value) -> Option<Value> {
        match self {
            Self::Same => Some(value),
            Self::ByPosition(values) => values.get(value.position()?).copied(),
            Self::ByNumber(values) => {
                let at = values.binary_search_by(|(number, _)| number.total_cmp(&value.as_f32())).ok()?;
                Some(values[at].1)
            }
        }
    }
}

fn by_number(target: &Attribute) -> Translation {
    let number = |(position, name): (usize, &String)| {
        let number = if target.kind == Kind::Flag { position as f32 } else { Value::parse_number(name)?.as_f32() };
        Some((number, Value::named(position)))
    };
    let mut values: Vec<_> = target.values.iter().enumerate().filter_map(number).collect();
    sort_by(&mut values, |a, b| a.0.total_cmp(&b.0));
    Translation::ByNumber(values)
}

/// The value of a two-valued target that says the same as `name`, as `yes` does `true`.
fn same_truth(name: &str, target: &Attribute) -> Option<Value> {
    let truth =
        Some(Label::parse(name)).filter(|label| target.values.len() <= 2 && matches!(label, Label::Truth(_)))?;
    let says_the_same = |value: &String| {
        Label::parse(value) == truth && (target.kind == Kind::Flag || name == "true" || name == "false")
    };
    target.values.iter().position(says_the_same).map(Value::named)
}

impl SceneSet {
    /// These scenes restated in `schema`, as [`Conformer`] describes.
    #[must_use]
    pub fn conform(mut self, schema: &Schema) -> Self {
        if self.schema != *schema {
            let conformer = Conformer::new(&self.schema, schema);
            self.scenes.iter_mut().for_each(|scene| conformer.apply(scene));
            self.schema = conformer.schema;
        }
        self
    }
}

//! Finding the faults of annotations, with no labels.

use std::path::Path;

use ostend_base::words::{percent, significant};
use ostend_bayes::audit::{Exception, Fault, exceptions};
use ostend_scene::{Schema, believed, write_atomic};
use serde::Serialize;

use crate::rule::style;
use crate::{Control, Dataset, Error, Result};

/// An exception to what nearly always holds of some annotations.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The id of its scene.
    pub id: String,
    /// The positions in that scene of the objects concerned, the one at fault first.
    pub objects: Vec<usize>,
    /// What is odd, in one line.
    pub why: String,
    /// How likely it is to be a fault, from 0 to 1. It is a ranking, and has not been calibrated.
    pub score: f64,
    /// Its kind.
    pub kind: FindingKind,
    /// The position of its scene.
    pub position: usize,
}

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A box is drawn twice.
    Doubled,
    /// A box is empty, or its size or shape is odd for its class.
    Size,
    /// A box lies where its class seldom does.
    Place,
    /// A box fits another class better.
    Class,
    /// An object lacks the company that its class nearly always has.
    Alone,
    /// A scene has another number of a class than nearly all do.
    Count,
    /// An object has another value than nearly all of its class do.
    Value,
}

/// The findings about a dataset, the worst first.
#[derive(Debug)]
pub struct Audit<'a> {
    dataset: &'a Dataset,
    findings: Vec<Finding>,
}

/// Finds what nearly always holds of some annotations, and lists the exceptions. A detector's weak boxes are left out.
///
/// ```
/// use ostend::scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
/// use ostend::{Control, Dataset, FindingKind};
///
/// let cup = || Object::new(BoundingBox::new(10.0, 10.0, 40.0, 50.0), [Value::named(0)]);
/// let scene = Scene { id: "a.jpg".into(), width: 64.0, height: 64.0, objects: vec![cup(), cup()] };
/// let dataset = Dataset::new(Schema::new(vec![Attribute::categorical("class", ["cup"])]), vec![scene])?;
/// assert_eq!(ostend::audit(&dataset, &Control::new())?.findings()[0].kind, FindingKind::Doubled);
/// # Ok::<(), ostend::Error>(())
/// ```
pub fn audit<'a>(dataset: &'a Dataset, control: &Control) -> Result<Audit<'a>> {
    if dataset.objects().next().is_none() {
        return Err(Error::input(format!("{}: there are no objects to audit; give annotations", dataset.name())));
    }
    let (schema, threshold) = (dataset.detailed_schema(), dataset.usual_threshold());
    let (noun, found) = exceptions(schema, &believed(dataset.detailed_scenes().into(), threshold));
    control.check()?;
    let finding = |Exception { scene: position, objects, fault, score }| {
        let scene = &dataset.detailed_scenes()[position];
        let kept = Vec::from_iter((0..scene.objects.len()).filter(|&at| scene.objects[at].score >= threshold));
        let objects = Vec::from_iter(objects.into_iter().map(|at: usize| kept[at]));
        let names = Vec::from_iter(
            objects.iter().take(2).map(|&at| style(Some(schema), false).object(schema, &scene.objects[at])),
        );
        let (kind, why) = told(fault, &names, schema, noun);
        Finding { id: scene.id.clone(), objects, why, score: (score * 1e4).round() / 1e4, kind, position }
    };
    Ok(Audit { dataset, findings: found.into_iter().map(finding).collect() })
}

fn told(fault: Fault, objects: &[String], schema: &Schema, noun: Option<usize>) -> (FindingKind, String) {
    let class =
        |kind: usize| noun.and_then(|at| schema.attributes[at].values.get(kind)).map_or("object", String::as_str);
    let (object, share) = (objects.first().map_or("", String::as_str), |share: f32| percent(share.into()));
    let times = |ratio: f32| significant(ratio.max(1.0 / ratio), 2);
    match fault {
        Fault::Doubled => (FindingKind::Doubled, format!("{object} has nearly the box of {}", objects[1])),
        Fault::Empty => (FindingKind::Size, format!("the box of {object} has no area")),
        Fault::Size(ratio) => {
            let way = if ratio > 1.0 { "larger" } else { "smaller" };
            (FindingKind::Size, format!("{object} is {} times {way} than is usual for its class", times(ratio)))
        }
        Fault::Shape(ratio) => {
            let way = if ratio > 1.0 { "flatter" } else { "narrower" };
            (FindingKind::Size, format!("{object} is {} times {way} than is usual for its class", times(ratio)))
        }
        Fault::Place => {
            let within = objects.get(1).map(|host| format!(", in {host}")).unwrap_or_default();
            (FindingKind::Place, format!("{object} lies where its class seldom does{within}"))
        }
        Fault::Swapped(kind) => (
            FindingKind::Class,
            format!("by its size, shape and company, {object} fits the class {} better", class(kind)),
        ),
        Fault::Alone(kind, usual) => (
            FindingKind::Alone,
            format!("{object} overlaps no {}, though {} of its class do", class(kind), share(usual)),
        ),
        Fault::Count(kind, [own, number], usual) => (
            FindingKind::Count,
            format!("it has {own} {}, where {} of images have {number}", class(kind), share(usual)),
        ),
        Fault::Absent(kind, usual) => {
            (FindingKind::Count, format!("it has no {}, though {} of images do", class(kind), share(usual)))
        }
        Fault::Value([attribute, value], usual) => {
            let attribute = &schema.attributes[attribute];
            (
                FindingKind::Value,
                format!(
                    "{object} lacks the {} {}, which {} of its class have",
                    attribute.name,
                    attribute.values[value],
                    share(usual)
                ),
            )
        }
    }
}

impl Audit<'_> {
    /// The findings, the worst first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// A self-contained page with a picture of each of the worst 200.
    pub fn to_html(&self) -> String {
        crate::report::findings(self.dataset, &self.findings)
    }

    /// Writes that page, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_atomic(path, self.to_html())?)
    }
}

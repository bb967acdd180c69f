//! Python functions as predicates.

use ostend::scene::Kind;
use ostend::{ObjectView, Predicate, PredicateError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::error::raise;

#[pyclass(frozen, module = "ostend._ostend")]
pub struct Definitions(pub ostend::Definitions);

#[pymethods]
impl Definitions {
    /// Each computed one is a name, a number of objects, and a function of a tuple for each object.
    #[new]
    fn new(py: Python<'_>, computed: Vec<(String, usize, Py<PyAny>)>, written: Vec<String>) -> PyResult<Self> {
        let mut definitions = ostend::Definitions::default();
        for (name, objects, function) in computed {
            definitions.add_predicate(&name, objects, Function(function)).map_err(|error| raise(py, &error))?;
        }
        written.into_iter().for_each(|text| definitions.define(text));
        Ok(Self(definitions))
    }
}

struct Function(Py<PyAny>);

impl Predicate for Function {
    fn holds(&self, objects: &[ObjectView<'_>]) -> Result<bool, PredicateError> {
        // Python raises KeyboardInterrupt on its main thread only.
        crate::work::check()?;
        let call = |py: Python<'_>| -> PyResult<bool> {
            let objects = objects.iter().map(|object| fields(py, object)).collect::<PyResult<Vec<_>>>()?;
            self.0.call1(py, PyTuple::new(py, objects)?)?.is_truthy(py)
        };
        Ok(Python::attach(call)?)
    }
}

/// The box, the attributes, the score and the image's size.
fn fields<'py>(py: Python<'py>, object: &ObjectView<'_>) -> PyResult<Bound<'py, PyTuple>> {
    let attributes = PyDict::new(py);
    for attribute in &object.schema().attributes {
        let name = &attribute.name;
        match attribute.kind {
            Kind::Numeric => attributes.set_item(name, object.number(name).map(decimal))?,
            Kind::Flag => attributes.set_item(name, object.value(name).map(|value| value == "true"))?,
            _ => attributes.set_item(name, object.value(name))?,
        }
    }
    (object.bounds().edges(), attributes, decimal(object.score()), object.image_size()).into_pyobject(py)
}

/// The double that is written as this float is, so that a weight given as 0.1 still equals 0.1.
pub fn decimal(number: f32) -> f64 {
    if number.fract() == 0.0 { number.into() } else { number.to_string().parse().unwrap_or(number.into()) }
}

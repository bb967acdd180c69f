//! A worker's side of training on several machines.

use std::sync::OnceLock;

use ostend_library::{Experience, Order};

use crate::train::experience;
use crate::{Control, Dataset, LearnOptions, Result};

/// Carries out the orders that [`train`](crate::train()) gives to its [`Workers`](crate::Workers).
#[derive(Debug)]
pub struct Searcher {
    tasks: Vec<(String, Dataset)>,
    learn: LearnOptions,
    /// Made at the first order, which brings the schema.
    experience: OnceLock<Experience>,
}

impl Searcher {
    /// A searcher for the one training that has these tasks and options.
    pub fn new(tasks: Vec<(String, Dataset)>, learn: LearnOptions) -> Self {
        Self { tasks, learn, experience: OnceLock::new() }
    }

    /// The answer to an order.
    pub fn search(&self, order: &str, control: &Control) -> Result<String> {
        let order = Order::read(order)?;
        let known = match self.experience.get() {
            Some(known) => known,
            None => {
                let made = experience(&self.tasks, &order.schema, &self.learn)?;
                self.experience.get_or_init(|| made)
            }
        };
        order.carry_out(known, control.flag().clone())
    }
}

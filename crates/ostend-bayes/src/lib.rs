//! Bayesian inference over programs: likelihoods, posteriors, sampling and parameter fitting.
//!
//! Internal to Ostend: use the `ostend` crate. This crate may use `ostend-scene`, `ostend-lang` and `ostend-search`.

pub mod audit;
pub mod fit;
pub mod inspection;
pub mod likelihood;
pub mod mcmc;
pub mod photos;
pub mod rules;
pub mod statistics;
pub mod weights;

//! Tests of compression, training, model folders and revision.

mod compression;

//! Inputs, the cache and outputs.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ostend::scene::{Column, Scene, Schema};
use ostend::{
    Batches, Cache, CacheUsage, Control, Dataset, Demo, Error, Extractor, Gallery, GalleryPart, Image, ImageFile,
    Label, LabelFile, LoadOptions, Loader, Model, NamedObject, NamedValue, Result, Rule, SuiteTask,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::is;

implements!(Batches<'static>: Send, Iterator<Item = Result<Dataset>>);

implements!(Cache: Clone, Debug, Send, Sync);
const _: fn() -> Result<Cache> = Cache::open;
const _: fn(&Cache) -> &Path = Cache::folder;
const _: fn(&Cache) -> Result<CacheUsage> = Cache::usage;
const _: fn(&Cache) -> Result<CacheUsage> = Cache::clear;

fields!(CacheUsage { entries: u64, bytes: u64 });
implements!(CacheUsage: Clone, Copy, Debug, Eq, PartialEq, Send, Sync);

implements!(Dataset: Clone, Debug, Default, Send, Sync);
const _: fn(&Dataset, usize) -> Vec<NamedObject> = Dataset::named_objects;
const _: fn(&mut Dataset, usize, &[NamedObject]) -> Result<()> = Dataset::set_objects;
const _: fn(Schema, Vec<Scene>) -> Result<Dataset> = Dataset::new;
fn dataset_with_labels(this: Dataset, labels: impl IntoIterator<Item = impl Into<Option<Label>>>) -> Result<Dataset> {
    Dataset::with_labels(this, labels)
}
const _: fn(Dataset, Vec<Option<PathBuf>>) -> Result<Dataset> = Dataset::with_images;
const _: fn(Dataset, Extractor) -> Dataset = Dataset::with_extractor;
const _: fn(&Dataset, &[usize]) -> Dataset = Dataset::select;
const _: fn(&mut Dataset, Dataset) = Dataset::append;
const _: fn(&Dataset) -> usize = Dataset::len;
const _: fn(&Dataset) -> bool = Dataset::is_empty;
const _: fn(&Dataset) -> &Schema = Dataset::schema;
const _: fn(&Dataset) -> &[Scene] = Dataset::scenes;
const _: fn(&Dataset) -> &[Option<Label>] = Dataset::labels;
const _: fn(&Dataset) -> Option<&Extractor> = Dataset::extractor;
const _: fn(&Dataset, usize) -> Option<PathBuf> = Dataset::image;
const _: fn(&mut Dataset, f32) = Dataset::drop_weak_objects;
fn dataset_write_scenes(this: &Dataset, out: impl Write) -> std::io::Result<()> {
    Dataset::write_scenes(this, out)
}
const _: fn(&[(String, Column)], Option<(f32, f32)>, &Control) -> Result<Dataset> = Dataset::from_columns;
const _: fn(Schema, Vec<Scene>, Option<(f32, f32)>, &Control) -> Result<Dataset> = Dataset::with_size_where_unknown;
fn dataset_with_written_labels(this: Dataset, labels: impl IntoIterator<Item = Option<Label>>) -> Result<Dataset> {
    Dataset::with_written_labels(this, labels)
}
fn dataset_save(this: &Dataset, path: impl AsRef<Path>) -> Result<()> {
    Dataset::save(this, path)
}

fields!(Demo { concept: &'static str, support: PathBuf, query: PathBuf });
implements!(Demo: Clone, Debug, Eq, PartialEq, Send, Sync);
const _: &str = Demo::CONCEPT;
fn demo_draw(folder: impl AsRef<Path>, seed: u64) -> Result<Demo> {
    Demo::draw(folder, seed)
}
fn demo_draw_unlabelled(folder: impl AsRef<Path>, count: usize) -> Result<PathBuf> {
    Demo::draw_unlabelled(folder, count)
}

implements!(Extractor: Clone, Debug, Send, Sync);
const _: fn(&str) -> Result<Extractor> = Extractor::open;
const _: fn(&Extractor) -> &str = Extractor::name;
const _: fn(&Extractor) -> &Schema = Extractor::schema;

implements!(Gallery: Debug, Send, Sync);
const _: fn(&Gallery) -> &Path = Gallery::folder;
const _: fn(&Gallery) -> &[String] = Gallery::ids;
const _: fn(&Gallery, usize) -> Option<&Label> = Gallery::label;
const _: fn(&Gallery) -> bool = Gallery::needs_extraction;
const _: fn(&Gallery, usize) -> Option<PathBuf> = Gallery::image;
const _: fn(&Gallery, usize, u32) -> Result<Vec<u8>> = Gallery::thumbnail;

fields!(GalleryPart { scenes: Dataset, positions: Vec<usize>, faults: Vec<(usize, Error)> });
implements!(GalleryPart: Debug, Default, Send, Sync);

implements!(Image: Clone, Debug, Send, Sync);
fn image_from_rgb(id: impl Into<String>, width: u32, height: u32, bytes: Vec<u8>) -> Result<Image> {
    Image::from_rgb(id, width, height, bytes)
}
fn image_from_rgba(id: impl Into<String>, width: u32, height: u32, bytes: Vec<u8>) -> Result<Image> {
    Image::from_rgba(id, width, height, bytes)
}
fn image_decode(id: impl Into<String>, bytes: &[u8]) -> Result<Image> {
    Image::decode(id, bytes)
}

literal!(ImageFile { id: String, path: PathBuf, label: Option<Label> });
implements!(ImageFile: Clone, Debug, Eq, PartialEq, Send, Sync);

fn label_variants(it: Label) -> Label {
    match it {
        Label::Truth(a) => Label::Truth(is::<bool>(a)),
        Label::Class(a) => Label::Class(is::<Arc<str>>(a)),
    }
}
implements!(Label: Clone, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync);
const _: fn(&str) -> Option<bool> = Label::truth_of;
const _: fn(&str) -> Label = Label::parse;
const _: fn(Label) -> Label = Label::as_truth_if_any;

implements!(LabelFile: Clone, Debug, Send, Sync);
fn label_file_new(path: impl AsRef<Path>, gallery: &Gallery) -> LabelFile {
    LabelFile::new(path, gallery)
}
const _: fn(&LabelFile) -> &Path = LabelFile::path;
const _: fn(&LabelFile) -> Result<Option<BTreeMap<String, bool>>> = LabelFile::read;
const _: fn(&LabelFile, &BTreeMap<String, bool>) -> Result<()> = LabelFile::write;

fields!(LoadOptions { schema: Option<PathBuf>, annotations: Option<PathBuf>, extractor: Option<Extractor>, no_cache: bool });
implements!(LoadOptions: Clone, Debug, Default, Send, Sync);

implements!(Loader: Debug, Send, Sync);
fn loader_gallery(this: &Loader, path: impl AsRef<Path>) -> Result<Gallery> {
    Loader::gallery(this, path)
}
const _: fn(&Loader, &Gallery, &[usize]) -> Result<GalleryPart> = Loader::read_gallery;
const _: fn(Loader, &Control) -> Loader = Loader::with_control;
const _: fn(&LoadOptions, &Control) -> Result<Loader> = Loader::new;
const _: fn(&Rule, &LoadOptions, &Control) -> Result<Loader> = Loader::for_rule;
const _: fn(Loader, Option<Extractor>) -> Loader = Loader::reusing;
fn loader_read(this: &Loader, path: impl AsRef<Path>) -> Result<Dataset> {
    Loader::read(this, path)
}
fn loader_read_examples(this: &Loader, path: impl AsRef<Path>) -> Result<Dataset> {
    Loader::read_examples(this, path)
}
fn loader_read_pool(this: &Loader, path: impl AsRef<Path>) -> Result<Dataset> {
    Loader::read_pool(this, path)
}
fn loader_list_images(this: &Loader, path: impl AsRef<Path>) -> Result<Option<Vec<ImageFile>>> {
    Loader::list_images(this, path)
}
fn loader_read_files(this: &Loader, files: impl IntoIterator<Item = (String, PathBuf)>) -> Result<Dataset> {
    Loader::read_files(this, files)
}
const _: fn(&Loader, &[Image]) -> Result<Dataset> = Loader::read_images;
fn loader_batches(this: &Loader, path: impl AsRef<Path>) -> Result<Batches<'_>> {
    Loader::batches(this, path)
}
fn loader_batches_of<'a>(this: &'a Loader, paths: &'a [PathBuf]) -> impl Iterator<Item = Result<Dataset>> + 'a {
    Loader::batches_of(this, paths)
}
fn loader_read_suite(this: &Loader, suite: impl AsRef<Path>) -> Result<Vec<(String, Dataset)>> {
    Loader::read_suite(this, suite)
}
const _: fn(&Model, &LoadOptions, &Control) -> Result<Loader> = Loader::for_model;

fields!(NamedObject { bounds: [f32; 4], attributes: BTreeMap<String, NamedValue>, score: f32 });
implements!(NamedObject: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

fn named_value_variants(it: NamedValue) -> NamedValue {
    match it {
        NamedValue::Name(a) => NamedValue::Name(is::<String>(a)),
        NamedValue::Number(a) => NamedValue::Number(is::<f32>(a)),
        other => other,
    }
}
implements!(NamedValue: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

fields!(SuiteTask { name: String, support: PathBuf });
implements!(SuiteTask: Clone, Debug, Eq, PartialEq, Send, Sync);
const _: fn(&SuiteTask) -> Result<&Path> = |task| Ok(task.query()?);

fn check_output(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    ostend::check_output(output, inputs)
}

fn write_atomic(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    ostend::write_atomic(path, contents)
}

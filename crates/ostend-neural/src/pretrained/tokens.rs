//! From phrases to the first tokens of a text tower.

use std::path::Path;

use tokenizers::Tokenizer;
use tokenizers::models::bpe::BPE;
use tokenizers::normalizers::{Lowercase, NFC, Sequence};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::sequence::Sequence as Steps;
use tokenizers::pre_tokenizers::split::{Split, SplitPattern};

use super::checkpoint::Checkpoint;
use super::layers::add;
use crate::error::{Result, bad_download, failure};

/// The pieces that CLIP's tokenizer cuts a text into before it merges letters.
const PIECES: &str = r"'s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+";

pub(super) fn from_file(path: &Path) -> Result<Tokenizer> {
    Tokenizer::from_file(path).map_err(|error| bad_download(path, error))
}

/// CLIP's tokenizer, which comes as two lists. It adds no marks at the ends.
pub(super) fn from_lists(vocabulary: &Path, merges: &Path) -> Result<Tokenizer> {
    let build = || -> tokenizers::Result<Tokenizer> {
        let model = BPE::from_file(&vocabulary.to_string_lossy(), &merges.to_string_lossy());
        let mut tokenizer = Tokenizer::new(model.end_of_word_suffix("</w>".into()).build()?);
        let pieces = Split::new(SplitPattern::Regex(PIECES.into()), tokenizers::SplitDelimiterBehavior::Removed, true)?;
        tokenizer.with_normalizer(Some(Sequence::new(vec![NFC.into(), Lowercase.into()])));
        tokenizer.with_pre_tokenizer(Some(Steps::new(vec![pieces.into(), ByteLevel::new(false, false, false).into()])));
        Ok(tokenizer)
    };
    build().map_err(|error| bad_download(vocabulary, error))
}

/// A tokenizer with the tables that its tokens and their places are looked up in.
pub(super) struct Lexicon {
    pub tokenizer: Tokenizer,
    words: Vec<f32>,
    places: Vec<f32>,
    width: usize,
}

impl Lexicon {
    pub fn read(file: &Checkpoint, prefix: &str, width: usize, tokenizer: Tokenizer) -> Result<Self> {
        let table = |name| file.rows(&format!("{prefix}.embeddings.{name}_embedding.weight"), width);
        Ok(Self { tokenizer, words: table("token")?, places: table("position")?, width })
    }

    /// The most tokens of a text.
    pub fn length(&self) -> usize {
        self.places.len() / self.width
    }

    /// The ids of a phrase, which must leave room for so many `marks`.
    pub fn ids(&self, phrase: &str, marks: usize) -> Result<Vec<u32>> {
        let encoded = self.tokenizer.encode(phrase, false);
        let ids = encoded.map_err(|error| failure(format!("cannot read \"{phrase}\": {error}")))?.get_ids().to_vec();
        if ids.len() + marks > self.length() {
            return Err(failure(format!("\"{phrase}\" is too long for the model; say it in fewer words")));
        }
        Ok(ids)
    }

    pub fn mark(&self, text: &str) -> Result<u32> {
        self.tokenizer.token_to_id(text).ok_or_else(|| failure(format!("the model's tokenizer lacks {text}")))
    }

    pub fn tokens(&self, ids: &[u32]) -> Result<Vec<f32>> {
        let row = |&id: &u32| self.words.chunks(self.width).nth(id as usize);
        let rows = ids.iter().map(row).collect::<Option<Vec<_>>>();
        let mut tokens = rows.ok_or_else(|| failure("the tokenizer is another model's"))?.concat();
        add(&mut tokens, &self.places);
        Ok(tokens)
    }
}

//! Joining and inflecting words.

use crate::relational::Comparison;

/// Some words, and whether what follows them could be taken as part of them.
#[derive(Clone)]
pub(crate) struct Phrase {
    pub text: String,
    pub open: bool,
}

impl Phrase {
    pub fn closed(text: impl Into<String>) -> Self {
        Self { text: text.into(), open: false }
    }

    pub fn open(text: String) -> Self {
        Self { text, open: true }
    }

    pub fn after(self, start: &str) -> Self {
        Self { text: format!("{start} {}", self.text), ..self }
    }

    /// The words, in brackets if they are open.
    pub fn sealed(&self) -> String {
        if self.open { format!("({})", self.text) } else { self.text.clone() }
    }
}

/// "a, b and c"
pub(crate) fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [start @ .., last] if !start.is_empty() => format!("{} {conjunction} {last}", start.join(", ")),
        _ => items.concat(),
    }
}

/// The same for phrases, of which all but the last are sealed.
pub(super) fn listed(phrases: Vec<Phrase>, conjunction: &str) -> String {
    let last = phrases.len().saturating_sub(1);
    let texts = phrases.into_iter().enumerate().map(|(at, it)| if at == last { it.text } else { it.sealed() });
    list(&texts.collect::<Vec<_>>(), conjunction)
}

/// The clause with a capital and a full stop.
pub(crate) fn sentence(clause: &str) -> String {
    let start = clause.find(|c| c != '(').unwrap_or(0);
    let mut letters = clause[start..].chars();
    let capital: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{}{capital}{}.", &clause[..start], letters.as_str())
}

/// "a cube", "an object", "a pair of pliers"
pub(super) fn indefinite(words: &str) -> String {
    const PAIRED: [&str; 8] = ["glasses", "goggles", "headphones", "jeans", "pliers", "scissors", "skis", "trousers"];
    let lower = words.to_lowercase();
    if PAIRED.iter().any(|noun| lower.ends_with(noun)) {
        return format!("a pair of {words}");
    }
    let sounds_as_consonant = ["uni", "use", "usu", "ute", "eu", "one"].iter().any(|start| lower.starts_with(start));
    // A code such as R105 is read letter by letter.
    let is_code = words.split(' ').next().is_some_and(|it| {
        it.chars().all(|it| !it.is_lowercase()) && it.chars().filter(|it| it.is_alphabetic()).count() < 4
    });
    if is_code {
        return format!("{} {words}", if words.starts_with(|it| "AEFHILMNORSX".contains(it)) { "an" } else { "a" });
    }
    let vowel = lower.starts_with(['a', 'e', 'i', 'o', 'u']) && !sounds_as_consonant;
    format!("{} {words}", if vowel { "an" } else { "a" })
}

/// The plural of a noun, or of the last of several words.
pub(super) fn plural(noun: &str) -> String {
    #[rustfmt::skip]
    const IRREGULAR: [(&str, &str); 16] = [
        ("person", "people"), ("man", "men"), ("woman", "women"), ("child", "children"), ("foot", "feet"),
        ("tooth", "teeth"), ("mouse", "mice"), ("goose", "geese"), ("knife", "knives"), ("leaf", "leaves"),
        ("shelf", "shelves"), ("sheep", "sheep"), ("fish", "fish"), ("deer", "deer"), ("tomato", "tomatoes"),
        ("potato", "potatoes"),
    ];
    let last = noun.rsplit([' ', '-', '_']).next().unwrap_or(noun);
    if let Some((_, many)) = IRREGULAR.iter().find(|(one, _)| *one == last) {
        return format!("{}{many}", &noun[..noun.len() - last.len()]);
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["ss", "us", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ if noun.ends_with('s') => noun.to_owned(),
        _ => format!("{noun}s"),
    }
}

/// "exactly two", "at least one"
pub(super) fn how_many(comparison: Comparison, number: &str) -> String {
    const WORDS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let word = number.parse::<usize>().ok().and_then(|number| WORDS.get(number)).copied().unwrap_or(number);
    match (comparison, word) {
        (Comparison::Equal | Comparison::AtMost, "zero") | (Comparison::Less, "one") => "no".to_owned(),
        (Comparison::Greater, "zero") => "at least one".to_owned(),
        (Comparison::Equal, _) => format!("exactly {word}"),
        (Comparison::Less, _) => format!("fewer than {word}"),
        _ => format!("{} {word}", degree(comparison).replace("greater", "more")),
    }
}

/// The words that follow "is" in a comparison.
pub(super) fn degree(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "equal to",
        Comparison::Less => "less than",
        Comparison::AtMost => "at most",
        Comparison::Greater => "greater than",
        Comparison::AtLeast => "at least",
    }
}

/// A verb with the words after it.
pub(super) enum Verb {
    Be(String),
    /// The bare form of the verb, and the rest.
    Do(String, String),
}

impl Verb {
    /// From a verb in its bare form and what follows it, such as "be left of"; `None` for no words.
    pub fn of(words: &str) -> Option<Self> {
        match words.split_once(' ').unwrap_or((words, "")) {
            ("", _) => None,
            ("be", rest) => Some(Self::Be(rest.to_owned())),
            (verb, rest) => Some(Self::Do(verb.to_owned(), rest.to_owned())),
        }
    }

    pub fn have(rest: String) -> Self {
        Self::Do("have".to_owned(), rest)
    }

    pub fn conjugated(&self, negated: bool, is_plural: bool) -> String {
        let (verb, rest) = match (self, negated, is_plural) {
            (Self::Be(rest), ..) => {
                (format!("{}{}", if is_plural { "are" } else { "is" }, if negated { " not" } else { "" }), rest)
            }
            (Self::Do(verb, rest), true, _) => (format!("{} not {verb}", if is_plural { "do" } else { "does" }), rest),
            (Self::Do(verb, rest), false, true) => (verb.clone(), rest),
            (Self::Do(verb, rest), false, false) if verb == "have" => ("has".to_owned(), rest),
            (Self::Do(verb, rest), false, false) => (plural(verb), rest),
        };
        format!("{verb} {rest}").trim_end().to_owned()
    }
}

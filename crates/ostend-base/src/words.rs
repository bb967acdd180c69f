//! Small pieces of messages.

/// The first few names, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(most).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Such as "1 example" or "3 examples".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A probability as a percentage that never rounds to a certainty.
pub fn percent(probability: f64) -> String {
    match probability {
        share if share > 0.0 && share < 0.005 => "<1%".to_owned(),
        share if share > 0.995 && share < 1.0 => ">99%".to_owned(),
        share => format!("{:.0}%", 100.0 * share),
    }
}

/// A number with so many significant digits; a whole number keeps all of its own.
pub fn significant(number: f32, digits: usize) -> f32 {
    if number.fract() == 0.0 { number } else { format!("{number:.*e}", digits - 1).parse().unwrap_or(number) }
}

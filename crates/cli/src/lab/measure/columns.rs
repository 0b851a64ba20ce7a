//! Tables and numbers for a terminal.

pub use roadseal_lab::figure;

/// Lays rows out under their headings. A heading that starts with `<` has its column set left.
pub fn table<const N: usize>(headings: [&str; N], rows: &[[String; N]]) -> String {
    let titles = headings.map(|heading| heading.trim_start_matches('<').to_owned());
    let lines = || std::iter::once(&titles).chain(rows);
    let widths: [usize; N] = std::array::from_fn(|i| {
        lines()
            .map(|row| row[i].chars().count())
            .fold(0, usize::max)
    });
    let line = |row: &[String; N]| {
        let cell = |i: usize| match (&row[i], widths[i]) {
            (text, width) if headings[i].starts_with('<') => format!("{text:width$}  "),
            (text, width) => format!("{text:>width$}  "),
        };
        (0..N).map(cell).collect::<String>().trim_end().to_owned() + "\n"
    };
    lines().map(line).collect()
}

/// A line for each name and its value, with the values aligned.
pub fn facts(facts: &[(&str, String)]) -> String {
    let width = facts.iter().map(|(name, _)| name.len()).fold(0, usize::max);
    facts
        .iter()
        .map(|(name, value)| format!("{name:width$}  {value}\n"))
        .collect()
}

/// Breaks text into lines of 100 characters at most, and indents all but the first.
pub fn wrapped(text: &str) -> String {
    let (mut out, mut length) = (String::new(), 0);
    for word in text.split(' ') {
        let width = word.chars().count();
        let (gap, start) = match length {
            0 => ("", 0),
            _ if length + 1 + width > 100 => ("\n  ", 2),
            _ => (" ", length + 1),
        };
        out.extend([gap, word]);
        length = start + width;
    }
    out + "\n"
}

//! Tables and numbers for a terminal.

pub use roadseal_lab::figure;

/// Lays rows out under their headings. A heading that starts with `<` has its column set left.
pub fn table<const N: usize>(headings: [&str; N], rows: &[[String; N]]) -> String {
    let headings = headings.map(|it| (it.trim_start_matches('<'), it.starts_with('<')));
    roadseal_lab::columns::lay_out(headings, rows)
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

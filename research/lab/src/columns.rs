//! Tables for a terminal.

/// Lays rows out under their headings. Each heading comes with whether its column is set left.
pub fn lay_out<'a>(
    headings: impl IntoIterator<Item = (&'a str, bool)>,
    rows: &[impl AsRef<[String]>],
) -> String {
    let (titles, are_left): (Vec<_>, Vec<_>) = (headings
        .into_iter()
        .map(|(title, is_left)| (title.to_owned(), is_left)))
    .unzip();
    let lines = || std::iter::once(&titles[..]).chain(rows.iter().map(AsRef::as_ref));
    let width = |column| {
        let cells = lines().filter_map(|row| row.get(column));
        cells
            .map(|cell: &String| cell.chars().count())
            .fold(0, usize::max)
    };
    let widths = Vec::from_iter((0..titles.len()).map(width));
    let line = |row: &[String]| {
        let cell = |(column, text): (usize, &String)| match (are_left[column], widths[column]) {
            (true, width) => format!("{text:width$}  "),
            (false, width) => format!("{text:>width$}  "),
        };
        String::from_iter(row.iter().enumerate().map(cell))
            .trim_end()
            .to_owned()
            + "\n"
    };
    lines().map(line).collect()
}

//! Tables, as HTML, as LaTeX and as plain text.

use roadseal_report::text::markup;

use crate::columns;

/// A cell that starts with one of these is coloured as well: bad news, a catch, or too close to call.
pub const BAD: &str = "✗";
pub const CATCH: &str = "⚠";
pub const CLOSE: &str = "≈";

/// The first column names the rows. A heading that starts with `<` is over words, and not numbers. A
/// row of one cell is the title of a group.
pub struct Table {
    /// Names its LaTeX file.
    pub id: &'static str,
    /// The words that lead to it.
    pub lead: String,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(
        id: &'static str,
        lead: &str,
        headings: &[impl ToString],
        rows: Vec<Vec<String>>,
    ) -> Self {
        let headings = headings.iter().map(ToString::to_string).collect();
        Self {
            id,
            lead: lead.into(),
            headings,
            rows,
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}.tex", self.id)
    }

    /// It scrolls sideways where the page is too narrow.
    pub fn to_html(&self) -> String {
        let class = |column: usize, cell: &str| {
            let marks = [(BAD, " bad"), (CATCH, " catch"), (CLOSE, " close")];
            let mark = marks.into_iter().find(|(mark, _)| cell.starts_with(mark));
            match self.is_words(column) {
                true => format!(" class=\"words{}\"", mark.map_or("", |(_, class)| class)),
                false => String::new(),
            }
        };
        let mut html = "<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>".to_owned();
        for (column, heading) in self.titles().enumerate() {
            html += &format!(
                "<th scope=\"col\"{}>{}</th>",
                class(column, ""),
                markup(heading)
            );
        }
        html += "</tr></thead>\n<tbody>\n";
        for row in &self.rows {
            let name = markup(&row[0]);
            html += &match row.len() {
                1 => format!(
                    "<tr class=\"group\"><th scope=\"rowgroup\">{name}</th><td colspan=\"{}\"></td>",
                    self.headings.len() - 1
                ),
                _ => format!("<tr><th scope=\"row\">{name}</th>"),
            };
            for (column, cell) in row.iter().enumerate().skip(1) {
                html += &format!("<td{}>{}</td>", class(column, cell), markup(cell));
            }
            html += "</tr>\n";
        }
        html + "</tbody></table></div>\n"
    }

    /// A `tabular` for `\input`, which needs only the package `booktabs`.
    pub fn to_latex(&self) -> String {
        let count = self.headings.len();
        let columns = String::from_iter(
            (0..count).map(|column| if self.is_words(column) { 'l' } else { 'r' }),
        );
        let headings = Vec::from_iter(
            self.titles()
                .map(|it| format!("\\shortstack{{{}}}", latex(it).replacen(", ", ",\\\\", 1))),
        );
        let mut tex = format!(
            "% {}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{} \\\\\n\\midrule\n",
            latex(&self.lead),
            headings.join(" & ")
        );
        for row in &self.rows {
            let cells = Vec::from_iter(row.iter().map(|cell| latex(cell))).join(" & ");
            tex += &match row.len() {
                1 => format!(
                    "\\addlinespace\\multicolumn{{{count}}}{{l}}{{\\textit{{{cells}}}}} \\\\\n"
                ),
                _ => format!("{cells} \\\\\n"),
            };
        }
        tex + "\\bottomrule\n\\end{tabular}\n"
    }

    /// For a terminal.
    pub fn to_text(&self) -> String {
        let headings =
            (self.titles().enumerate()).map(|(column, title)| (title, self.is_words(column)));
        columns::lay_out(headings, &self.rows)
    }

    fn is_words(&self, column: usize) -> bool {
        column == 0 || self.headings[column].starts_with('<')
    }

    fn titles(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().map(|it| it.trim_start_matches('<'))
    }
}

/// Text that LaTeX sets as it stands, with its base fonts.
fn latex(text: &str) -> String {
    let spelled = |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        // After the end of a row, these two would be read as its options.
        '[' | '*' => format!("{{{c}}}"),
        '<' | '>' | '|' => format!("${c}$"),
        '\\' => "\\textbackslash{}".into(),
        '~' | '^' => format!("\\{c}{{}}"),
        '–' => "--".into(),
        'µ' => "$\\mu$".into(),
        '±' => "$\\pm$".into(),
        '²' => "$^2$".into(),
        '✓' => "$\\surd$".into(),
        '✗' | '×' => "$\\times$".into(),
        '≈' => "$\\approx$".into(),
        '⚠' => "(!)".into(),
        _ => c.to_string(),
    };
    text.chars().map(spelled).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latex_has_groups_and_no_command_that_a_cell_chose() {
        let rows = vec![
            vec!["MACs".into()],
            vec!["\\input{a_b}".into(), "1.5 ±8%".into()],
        ];
        assert_eq!(
            Table::new("t", "Times.", &["Scheme", "Sign, µs"], rows).to_latex(),
            r"% Times.
\begin{tabular}{lr}
\toprule
\shortstack{Scheme} & \shortstack{Sign,\\$\mu$s} \\
\midrule
\addlinespace\multicolumn{2}{l}{\textit{MACs}} \\
\textbackslash{}input\{a\_b\} & 1.5 $\pm$8\% \\
\bottomrule
\end{tabular}
"
        );
    }
}

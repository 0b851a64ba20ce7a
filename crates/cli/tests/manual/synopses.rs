//! A synopsis cannot be run, so it is held to the help.

use crate::{page, roadseal};

#[test]
fn every_command_option_and_choice_in_a_synopsis_exists() {
    let pages = page::all();
    let blocks = pages.iter().flat_map(|page| &page.blocks);
    let synopses = blocks.filter(|block| block.is_synopsis());
    let forms: Vec<_> = synopses
        .flat_map(|block| block.text.split("roadseal ").skip(1))
        .collect();
    assert!(forms.len() > 10);

    for form in forms {
        let is_name = |word: &&str| word.starts_with(|c: char| c.is_ascii_lowercase());
        let command: Vec<_> = form.split_whitespace().take_while(is_name).collect();
        let help = roadseal(&format!("{} --help", command.join(" ")));
        let known: Vec<_> = help.split([' ', '\n', ',', ':', ']']).collect();
        let words = form.split([' ', '\n', '[', ']']);
        let named = words.filter(|word| word.starts_with("--") || word.contains('|'));
        for name in named.flat_map(|word| word.split('|')) {
            assert!(known.contains(&name), "{command:?} has no {name}");
        }
    }
}

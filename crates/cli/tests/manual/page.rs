//! The code blocks of the Markdown pages.

use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::repository;

pub struct Page {
    /// Its path in the repository.
    pub name: String,
    pub blocks: Vec<Block>,
}

pub struct Block {
    /// The number of the fence's line.
    pub line: usize,
    /// Empty for a block that is only indented.
    pub language: String,
    /// The words of the HTML comment on the line before.
    pub note: String,
    pub text: String,
}

/// Those at the root, and all under `docs`.
pub fn all() -> Vec<Page> {
    let (mut pages, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(repository().join(&folder)).unwrap() {
            let entry = entry.unwrap();
            let name = folder.clone() + entry.file_name().to_str().unwrap();
            if entry.path().is_dir() && Path::new(&name).starts_with("docs") {
                folders.push(name + "/");
            } else if name.ends_with(".md") {
                pages.push(Page::new(&name, &fs::read_to_string(entry.path()).unwrap()));
            }
        }
    }
    pages.sort_by(|a, b| a.name.cmp(&b.name));
    pages
}

impl Page {
    pub fn new(name: &str, markdown: &str) -> Self {
        let (mut blocks, mut events) = (Vec::new(), Parser::new(markdown).into_offset_iter());
        while let Some((event, range)) = events.next() {
            let language = match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => info.to_string(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => String::new(),
                _ => continue,
            };
            let mut text = String::new();
            while let Some((Event::Text(piece), _)) = events.next() {
                text += &piece;
            }
            let before = &markdown[..range.start];
            let last = before.trim_end_matches(' ').lines().last().unwrap_or("");
            let note = last.trim().strip_prefix("<!--");
            let note = note.and_then(|rest| rest.strip_suffix("-->"));
            blocks.push(Block {
                line: before.matches('\n').count() + 1,
                language,
                note: note.unwrap_or("").trim().into(),
                text,
            });
        }
        Self {
            name: name.into(),
            blocks,
        }
    }
}

impl Block {
    pub fn is_shell(&self) -> bool {
        ["sh", "console"].contains(&&*self.language)
    }

    /// What it needs besides the command, if it is for us to run.
    pub fn needs(&self) -> Option<&str> {
        match &*self.note {
            _ if !self.is_shell() => None,
            "" | "random ids" => Some(""),
            note => note.strip_prefix("needs "),
        }
    }

    pub fn is_synopsis(&self) -> bool {
        self.language == "text" && self.note.is_empty() && self.text.starts_with("roadseal ")
    }

    /// Its lines, without the shell's comments.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.lines();
        lines.map(|line| line.split(" # ").next().unwrap().trim())
    }
}

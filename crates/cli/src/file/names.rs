//! The names of the schemes, for help and error messages.

/// Those that can sign a file.
pub fn signature_schemes() -> Vec<String> {
    let schemes = roadseal_schemes::all();
    schemes.iter().map(|scheme| scheme.name()).collect()
}

/// A line for each family of curves, and one for the names that stand alone.
pub fn listed(names: Vec<String>) -> String {
    let mut families: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut alone = Vec::new();
    for name in &names {
        let Some((family, curve)) = name.split_once(':') else {
            alone.push(name.as_str());
            continue;
        };
        match families.iter_mut().find(|(known, _)| *known == family) {
            Some((_, curves)) => curves.push(curve),
            None => families.push((family, vec![curve])),
        }
    }
    let mut text = String::new();
    for alike in families.chunk_by(|a, b| a.1 == b.1) {
        let forms: Vec<_> = alike
            .iter()
            .map(|(family, _)| format!("{family}:CURVE"))
            .collect();
        text += &format!(
            "  {}\n      on {}\n",
            forms.join(", "),
            alike[0].1.join(", ")
        );
    }
    text + "  " + &alone.join(", ")
}

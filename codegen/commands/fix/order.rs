//! Keeps a list of names or imports in alphabetical order, if it is in that order.

use super::edits::Insertion;
use super::outline::{Item, List};
use crate::reader::read::tree::Node;

/// Whether a list has the names that one statement imports or exports.
pub fn holds_names(list: &List<'_>) -> bool {
    matches!(
        list.node.kind(),
        "named_imports" | "export_clause" | "import_from_statement" | "use_list"
    )
}

/// Where `text` belongs in a list of names or imports that is in alphabetical order.
pub fn sorted_slot(list: &List<'_>, like: &Item<'_>, text: &str) -> Option<Insertion> {
    let kind = like.node().kind();
    let is_name = |it: &str| {
        !it.contains(['\n', '{', '=', ':']) || kind.contains("import") || kind == "use_declaration"
    };
    // In Python, the module of `from a import b` is a node of the same kind as the names.
    let module = list.node.field("module_name").map(Node::extent);
    let peers = Vec::from_iter(
        list.items
            .iter()
            .enumerate()
            .filter(|(_, it)| it.node().kind() == kind && Some(it.node().extent()) != module),
    );
    let is_ordinal =
        list.node.kind().contains("enum") || list.is_parameters() || kind.ends_with("_spec");
    if peers.len() < 3 || is_ordinal || !is_name(text) {
        return None;
    }
    // TypeScript's formatters sort `type Name` by its name.
    let spellings: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, |it| {
        it.trim_start_matches("type ").to_lowercase()
    }];
    let disorder = |spell: &fn(&str) -> String| {
        peers
            .windows(2)
            .filter(|it| spell(list.text(it[0].1)) > spell(list.text(it[1].1)))
            .count()
    };
    let spell = spellings
        .iter()
        .min_by_key(|it| disorder(it))
        .filter(|it| disorder(it) * 4 <= peers.len())?;
    let new = spell(text);
    // Where some are out of order, the best place has the fewest of them on its wrong side.
    let (mut score, mut best) = (0, (0, Insertion::Before(peers[0].0)));
    for (index, peer) in &peers {
        score += if spell(list.text(peer)) < new { 1 } else { -1 };
        if score > best.0 {
            best = (score, Insertion::After(*index));
        }
    }
    Some(in_its_group(list, best.1, text))
}

/// Where a blank line parts two groups of imports, a new one joins those that start as it does.
fn in_its_group(list: &List<'_>, slot: Insertion, text: &str) -> Insertion {
    let Insertion::After(index) = slot else {
        return slot;
    };
    let (before, Some(after)) = (&list.items[index], list.items.get(index + 1)) else {
        return slot;
    };
    let shared = |it: &Item<'_>| {
        let pairs = list.text(it).bytes().zip(text.bytes());
        pairs.take_while(|(a, b)| a == b).count()
    };
    let is_parted = list.file.text[before.end..after.start]
        .matches('\n')
        .count()
        > 1;
    match is_parted && after.node().kind() == before.node().kind() && shared(after) > shared(before)
    {
        true => Insertion::Before(index + 1),
        false => slot,
    }
}

//! Changing the text of a policy file, with every other byte left as it was.

use jsonc_parser::cst::{CstNode, CstRootNode};
use scout_repo::files::without_bom;

use crate::{Key, STRICT_JSON};

/// The text with each item at the end of its key's list. A text that is no JSON object comes back
/// as it is, for the loader to refuse.
pub fn with_items(
    text: &str,
    items: impl IntoIterator<Item = (impl AsRef<str>, String)>,
) -> String {
    edited(text, |root| {
        for (key, item) in items {
            let list = root.object_value()?.array_value_or_create(key.as_ref())?;
            list.append(item.into());
        }
        Some(())
    })
}

/// The text with this item taken out of a key's list.
pub fn without_item(text: &str, key: Key, item: &str) -> String {
    let is_item = |element: &CstNode| {
        let string = element.as_string_lit();
        string.is_some_and(|string| string.decoded_value().is_ok_and(|value| value == item))
    };
    edited(text, |root| {
        let list = root.object_value()?.array_value(key.name())?;
        for element in list.elements().into_iter().filter(is_item) {
            element.remove();
        }
        Some(())
    })
}

fn edited(text: &str, change: impl FnOnce(&CstRootNode) -> Option<()>) -> String {
    let source = without_bom(text);
    let bom = text.strip_suffix(source).unwrap_or_default();
    match CstRootNode::parse(source, &STRICT_JSON) {
        Ok(root) if change(&root).is_some() => format!("{bom}{root}"),
        _ => text.to_owned(),
    }
}

//! The published schema, and the manual, describe the receipt as it is.
#![cfg(test)]

use std::fs;

const PUBLISHED: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../schemas/receipt.schema.json"
);
const MANUAL: &str = include_str!("../../../docs/reference/receipts.md");

#[test]
fn the_published_schema_is_current() {
    let current = format!("{:#}\n", scout_receipts::json_schema());
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(PUBLISHED, &current).unwrap();
    }
    assert!(
        fs::read_to_string(PUBLISHED).unwrap() == current,
        "run this test again with UPDATE_SCHEMAS=1"
    );
}

#[test]
fn the_manual_describes_every_field() {
    for field in scout_receipts::json_schema()["properties"]
        .as_object()
        .unwrap()
        .keys()
    {
        assert!(
            MANUAL.contains(&format!("`{field}`")),
            "docs/reference/receipts.md lacks `{field}`"
        );
    }
}

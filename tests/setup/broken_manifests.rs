//! What the commands that scan a repository say of a file that they cannot understand.

use crate::repo_with;

#[test]
fn each_command_names_the_file_and_its_fault() {
    let cases = [
        (
            r#"package.json={"scripts": {},}"#,
            "`package.json` is not valid JSON (trailing comma at line 1",
        ),
        (
            "web/package.json=[]",
            "`web/package.json` is not a JSON object",
        ),
        (".mcp.json={", "`.mcp.json` is not valid JSON"),
        (
            r#".mcp.json={"mcpServers": []}"#,
            "`mcpServers` that is not an object",
        ),
    ];
    for (file, warning) in cases {
        for command in [&["init"][..], &["compile"], &["policy", "init"], &["scan"]] {
            repo_with(&[file]).scout(command).ok().says(warning);
        }
    }
}

#[test]
fn sound_files_and_test_data_draw_no_warning() {
    let sandbox = repo_with(&[
        "package.json=\u{feff}{}\r\n",
        ".mcp.json={}",
        "tests/fixtures/package.json={",
    ]);
    assert_eq!(sandbox.scout(&["init"]).ok().stderr, "");
}

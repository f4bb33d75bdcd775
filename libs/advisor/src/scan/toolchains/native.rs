//! Swift, Xcode and CMake.

use super::{Commands, Manifest};

pub(super) fn swift(manifest: &Manifest, commands: &mut Commands) {
    commands.list(
        "swift",
        &[
            "build",
            "format",
            "package describe",
            "package resolve",
            "test",
        ],
    );
    commands.always_ask("swift", &["package-registry publish"]);
    swift_linters(manifest, commands);
    commands.check(manifest, "swift test");
    commands.may_create(manifest, "Package.resolved");
}

pub(super) fn xcode(manifest: &Manifest, commands: &mut Commands) {
    #[rustfmt::skip]
    let actions = [
        "-list", "-resolvePackageDependencies", "-showBuildSettings", "-showdestinations", "analyze", "build",
        "build-for-testing", "clean build", "clean test", "test", "test-without-building",
    ];
    commands.list("xcodebuild", &actions);
    commands.list("xcrun", &["simctl list"]);
    commands.always_ask(
        "xcodebuild",
        &["-allowProvisioningUpdates", "-exportArchive", "install"],
    );
    commands.always_ask("xcrun", &["altool", "notarytool"]);
    swift_linters(manifest, commands);
}

/// XcodeGen writes the Xcode project, which is then often left out of git.
pub(super) fn xcodegen(manifest: &Manifest, commands: &mut Commands) {
    commands.list("xcodegen", &["generate"]);
    xcode(manifest, commands);
}

pub(super) fn is_xcodegen_spec(manifest: &Manifest) -> bool {
    let text = manifest.text();
    text.contains("targets:") && text.contains("platform")
}

fn swift_linters(manifest: &Manifest, commands: &mut Commands) {
    if manifest.has_near(&[".swiftlint.yml"]) {
        commands.list("swiftlint", &[""]);
    }
    if manifest.has_near(&[".swiftformat"]) {
        commands.list("swiftformat", &[""]);
    }
}

pub(super) fn cmake(manifest: &Manifest, commands: &mut Commands) {
    commands.list("cmake", &["--build", "--preset", "-B", "-S"]);
    commands.list("ctest", &[""]);
    commands.always_ask("cmake", &["--install", "--target=install", "install"]);
    if manifest.has_near(&[".clang-format"]) {
        commands.list("clang-format", &[""]);
    }
    commands.check(manifest, "ctest");
}

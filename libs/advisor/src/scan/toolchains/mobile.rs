//! Dart and Flutter, and the Gradle tasks of Android.

use super::{Commands, Manifest};
use crate::scan::tree::Tree;

/// The directories in which Flutter keeps each platform's shell around the app.
const PLATFORMS: [&str; 6] = ["android", "ios", "linux", "macos", "web", "windows"];
const PUB: [&str; 3] = ["pub deps", "pub get", "pub outdated"];
#[rustfmt::skip]
const ANDROID_TASKS: [&str; 8] = [
    "assembleDebug", "compileDebugJavaWithJavac", "compileDebugKotlin", "compileDebugSources", "lint", "lintDebug",
    "lintFix", "testDebugUnitTest",
];
/// Each Gradle plugin with its tasks that check or format.
const PLUGINS: [(&str, &[&str]); 3] = [
    ("detekt", &["detekt"]),
    ("ktlint", &["ktlintCheck", "ktlintFormat"]),
    ("spotless", &["spotlessApply", "spotlessCheck"]),
];

pub(super) fn is_flutter(tree: &Tree, pubspec: &str) -> bool {
    tree.text(pubspec).contains("sdk: flutter")
}

/// Whether a file belongs to a platform's shell, which Flutter builds and nobody builds by hand.
pub(super) fn is_in_platform_shell(tree: &Tree, path: &str) -> bool {
    let mut project = String::new();
    path.split('/').any(|name| {
        let is_shell =
            PLATFORMS.contains(&name) && tree.files.contains(&format!("{project}pubspec.yaml"));
        project.extend([name, "/"]);
        is_shell
    })
}

pub(super) fn dart(manifest: &Manifest, commands: &mut Commands) {
    let is_flutter = is_flutter(manifest.tree, manifest.path);
    let uses_fvm = manifest.has_near(&[".fvmrc", ".fvm/fvm_config.json"]);
    for prefix in [""].into_iter().chain(uses_fvm.then_some("fvm ")) {
        let (dart, flutter) = (format!("{prefix}dart"), format!("{prefix}flutter"));
        commands.list(&dart, &["analyze", "doc", "fix", "format", "test"]);
        commands.list(&dart, &PUB);
        commands.always_ask(&dart, &["pub publish"]);
        if manifest.text().contains("build_runner") {
            commands.list(&dart, &["run build_runner build"]);
        }
        if is_flutter {
            commands.list(
                &flutter,
                &["analyze", "build", "devices", "doctor", "gen-l10n", "test"],
            );
            commands.list(&flutter, &PUB);
            commands.always_ask(&flutter, &["pub publish"]);
        }
    }
    if manifest.tree.directories.contains("test") {
        let prefix = if uses_fvm { "fvm " } else { "" };
        let program = if is_flutter { "flutter" } else { "dart" };
        commands.check(manifest, format!("{prefix}{program} test"));
    }
    commands.may_create(manifest, "pubspec.lock");
}

/// The tasks that a Gradle build has through its plugins, beside those that every build has.
pub(super) fn plugin_tasks(build_script: &str) -> Vec<&'static str> {
    let plugins = PLUGINS
        .iter()
        .filter(|(name, _)| build_script.contains(name));
    let mut tasks: Vec<_> = plugins
        .flat_map(|(_, tasks)| tasks.iter().copied())
        .collect();
    if is_android(build_script) {
        tasks.extend(ANDROID_TASKS);
    }
    tasks
}

pub(super) fn is_android(build_script: &str) -> bool {
    let marks = [
        "com.android.",
        "android {",
        "android.application",
        "android.library",
    ];
    marks.iter().any(|mark| build_script.contains(mark))
}

//! Ruby, PHP and Elixir.

use std::collections::HashSet;

use scout_engine::{Definition, TaskFile};

use super::{Commands, Manifest};
use crate::scan::tasks::Runner;
use crate::scan::words;

/// Each gem with the command that it provides.
const GEMS: [(&str, &str); 5] = [
    ("brakeman", "brakeman"),
    ("rspec", "rspec"),
    ("rubocop", "rubocop"),
    ("sorbet", "srb tc"),
    ("standard", "standardrb"),
];
const RAKE: [&str; 2] = ["bundle exec rake", "rake"];

/// Each Composer package with the command that it provides.
const PHP_TOOLS: [(&str, &str); 8] = [
    ("friendsofphp/php-cs-fixer", "php-cs-fixer"),
    ("larastan/larastan", "phpstan"),
    ("laravel/pint", "pint"),
    ("pestphp/pest", "pest"),
    ("phpstan/phpstan", "phpstan"),
    ("phpunit/phpunit", "phpunit"),
    ("squizlabs/php_codesniffer", "phpcs"),
    ("vimeo/psalm", "psalm"),
];

pub(super) fn ruby(manifest: &Manifest, commands: &mut Commands) {
    let text = manifest.text();
    let mentioned: HashSet<_> = words(&text).collect();
    commands.list("bundle", &["check", "info", "install", "list", "outdated"]);
    commands.always_ask("gem", &["push", "yank"]);
    for (gem, tool) in GEMS {
        if mentioned.contains(gem)
            || manifest.has_near(&[&format!(".{gem}"), &format!(".{gem}.yml")])
        {
            commands.list("bundle exec", &[tool]);
            commands.list(tool, &[""]);
            if manifest.has_near(&[&format!("bin/{tool}")]) {
                commands.list(&format!("bin/{tool}"), &[""]);
            }
        }
    }
    let is_rails = mentioned.contains("rails") || manifest.has_near(&["bin/rails"]);
    if is_rails {
        for rails in ["bin/rails", "bundle exec rails", "rails"] {
            commands.list(rails, &["routes", "test", "test:system", "zeitwerk:check"]);
        }
        for program in ["rails", "rake"] {
            commands.always_ask(program, &["db:drop", "db:reset", "db:schema:load"]);
        }
    }
    if mentioned.contains("rspec") {
        commands.check(manifest, "bundle exec rspec");
    } else if is_rails {
        commands.check(manifest, "bin/rails test");
    }
    commands.may_create(manifest, "Gemfile.lock");
}

/// Reads the tasks that lie in no namespace.
pub(super) fn rake(manifest: &Manifest, commands: &mut Commands) {
    let text = manifest.text();
    commands.always_ask("rake", &["release"]);
    for (helper, name) in [("TestTask", "test"), ("RSpec::Core::RakeTask", "spec")] {
        if text.contains(helper) {
            let task = Definition {
                name: name.to_owned(),
                ..Definition::default()
            };
            commands.task(manifest, Runner::Rake, &RAKE, &task);
        }
    }
    for definition in format!("\n{text}").split("\ntask ").skip(1) {
        let (header, body) = definition.split_once('\n').unwrap_or((definition, ""));
        let body = body.split_once("\nend").map_or(body, |(block, _)| block);
        let is_name_part = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let names: Vec<_> = header
            .split(|it| !is_name_part(it))
            .filter(|it| !it.is_empty())
            .collect();
        if let Some((name, needs)) = names.split_first() {
            let task = Definition {
                name: (*name).to_owned(),
                needs: needs.iter().map(|need| (*need).to_owned()).collect(),
                text: body.to_owned(),
            };
            commands.task(manifest, Runner::Rake, &RAKE, &task);
        }
    }
}

pub(super) fn php(manifest: &Manifest, commands: &mut Commands) {
    let package = commands.json(manifest);
    commands.list(
        "composer",
        &["dump-autoload", "install", "outdated", "show", "validate"],
    );
    for (name, tool) in PHP_TOOLS {
        let is_required = |key: &&str| package.get(key).is_some_and(|it| it.get(name).is_some());
        if ["require", "require-dev"].iter().any(is_required) {
            for directory in ["vendor/bin", "./vendor/bin"] {
                commands.list(&format!("{directory}/{tool}"), &[""]);
            }
            if matches!(tool, "pest" | "phpunit") {
                commands.check(manifest, format!("vendor/bin/{tool}"));
            }
        }
    }
    if manifest.has_near(&["artisan"]) {
        commands.list("php artisan", &["route:list", "test"]);
        commands.always_ask(
            "php artisan",
            &["db:wipe", "migrate:fresh", "migrate:reset"],
        );
    }
    let found = TaskFile::Composer.definitions(&manifest.text());
    let programs = ["composer", "composer run"];
    commands.defined(
        manifest,
        found.unwrap_or_default(),
        Runner::Of(TaskFile::Composer),
        &programs,
    );
    commands.may_create(manifest, "composer.lock");
}

pub(super) fn elixir(manifest: &Manifest, commands: &mut Commands) {
    let text = manifest.text();
    commands.list("mix", &["compile", "deps.get", "format", "test"]);
    for (dependency, task) in [
        (":credo", "credo"),
        (":dialyxir", "dialyzer"),
        (":phoenix", "phx.routes"),
    ] {
        if text.contains(dependency) {
            commands.list("mix", &[task]);
        }
    }
    commands.always_ask("mix", &["ecto.drop", "ecto.reset", "hex.publish"]);
    commands.check(manifest, "mix test");
    commands.may_create(manifest, "mix.lock");
}

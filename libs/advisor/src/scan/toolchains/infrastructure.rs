//! Terraform, and the tools that deploy a product.

use super::{Commands, Manifest};
use crate::scan::tree::{Tree, split};

/// The files that show a tool to be in use, the tool, and its uses that deploy or destroy.
#[rustfmt::skip]
const DEPLOYMENT_TOOLS: &[(&[&str], &str, &[&str])] = &[
    (&["Dockerfile", "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"], "docker",
        &["push", "system prune", "volume prune", "volume rm"]),
    (&["Chart.yaml"], "helm", &["install", "rollback", "uninstall", "upgrade"]),
    (&["Chart.yaml", "kustomization.yaml", "skaffold.yaml"], "kubectl", &["apply", "delete"]),
    (&["Pulumi.yaml"], "pulumi", &["destroy", "up"]),
    (&["ansible.cfg"], "ansible-playbook", &[""]),
    (&["cdk.json"], "cdk", &["deploy", "destroy"]),
    (&["firebase.json"], "firebase", &["deploy"]),
    (&["fly.toml"], "fly", &["deploy", "destroy"]),
    (&["fly.toml"], "flyctl", &["deploy", "destroy"]),
    (&["netlify.toml"], "netlify", &["deploy"]),
    (&["schema.prisma"], "prisma", &["db push", "migrate deploy", "migrate reset"]),
    (&["serverless.yml"], "serverless", &["deploy", "remove"]),
    (&["terragrunt.hcl"], "terragrunt", &["apply", "destroy"]),
    (&["vercel.json"], "vercel", &["--prod", "deploy", "promote", "remove"]),
    (&["wrangler.json", "wrangler.jsonc", "wrangler.toml"], "wrangler", &["delete", "deploy"]),
    (&[".goreleaser.yaml", ".goreleaser.yml"], "goreleaser", &["release"]),
    (&["Fastfile"], "fastlane", &[""]),
];

pub(super) fn terraform(manifest: &Manifest, commands: &mut Commands) {
    let uses_tofu = manifest.instructions.shows("tofu");
    for program in ["terraform"].into_iter().chain(uses_tofu.then_some("tofu")) {
        commands.list(program, &["fmt", "init", "plan", "validate"]);
        // `test` creates real resources.
        commands.always_ask(
            program,
            &[
                "apply",
                "destroy",
                "import",
                "state push",
                "state rm",
                "test",
            ],
        );
    }
    if manifest.has_near(&[".tflint.hcl"]) {
        commands.list("tflint", &[""]);
    }
    commands.may_create(manifest, ".terraform.lock.hcl");
}

pub(super) fn deployment_tools(tree: &Tree, commands: &mut Commands) {
    for path in &tree.files {
        let name = split(path).1;
        for (files, program, uses) in DEPLOYMENT_TOOLS {
            if files.contains(&name) {
                commands.always_ask(program, uses);
            }
        }
    }
}

//! Sets OpenCode up. All it takes is the plugin: there is no trust step, and we compile no rules.

use std::path::{Path, PathBuf};

use scout_proto::environment::Environment;
use scout_repo::plan::Plan;
use scout_repo::{Checkout, FileError};

use super::places::{self, CONFIG_FILES, PROJECT_PLUGIN, USER_PLUGIN};
use super::{OpenCode, health, plugin};
use crate::setup::health::Check;
use crate::setup::{McpConfig, PolicySummary, Project, Setup};

impl Setup for OpenCode {
    fn signs_of_use(&self) -> &'static [&'static str] {
        &places::CONTROL_FILES
    }

    fn mcp_configs(&self, root: &Path) -> Vec<McpConfig> {
        let config = |file| McpConfig::from_json_with_comments(root, file, "mcp");
        CONFIG_FILES.into_iter().filter_map(config).collect()
    }

    fn compile(&self, project: &Project, _policy: &PolicySummary) -> Result<Plan, FileError> {
        plugin::write(project.out.join(PROJECT_PLUGIN)).map(Plan::from)
    }

    fn remove(&self, project: &Project) -> Result<Plan, FileError> {
        plugin::remove(project.out.join(PROJECT_PLUGIN)).map(Plan::from)
    }

    fn user_directory(&self, environment: &Environment) -> Option<PathBuf> {
        places::config_directory(environment)
    }

    fn install_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        plugin::write(user_directory.join(USER_PLUGIN)).map(Plan::from)
    }

    fn remove_for_user(&self, user_directory: &Path) -> Result<Plan, FileError> {
        plugin::remove(user_directory.join(USER_PLUGIN)).map(Plan::from)
    }

    fn check_health(&self, checkout: &Checkout, environment: &Environment) -> Vec<Check> {
        health::checks(checkout, environment)
    }
}

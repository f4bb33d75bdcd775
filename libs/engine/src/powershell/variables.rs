//! Variables, the environment, and assignments.

use super::PowerShell;
use super::data::Data;
use super::expressions::is_plain_type;
use super::syntax::ast::{Accessor, Expression, Form, Variable};
use crate::list::has;
use crate::values::Value;
use crate::{Cause, Effect, Secret, Span};
use scout_redact::is_secret_variable;
use std::path::Path;
use std::rc::Rc;

/// PowerShell sets or obeys these, and all whose names start with `ps` or end with `preference`.
const AUTOMATIC: &str = "$ ? ^ _ args consolefilename enabledexperimentalfeatures error event executioncontext false \
    foreach home host input iscoreclr islinux ismacos iswindows lastexitcode matches myinvocation nestedpromptlevel \
    null ofs pid profile pwd shellid stacktrace switch this true";
/// Those of them that change only what is shown, and whether an error stops the command.
const HARMLESS_SETTINGS: &str = "erroractionpreference informationpreference lastexitcode null progresspreference \
    psnativecommanduseerroractionpreference verbosepreference warningpreference";
/// Those of them that hold plain values.
const PLAIN: &str =
    "? false iscoreclr islinux ismacos iswindows matches null psedition psversiontable true";
/// Variables of Windows that say where programs and their settings are.
const WINDOWS_PLACES: &str = "APPDATA COMSPEC HOMEDRIVE LOCALAPPDATA PATHEXT PROGRAMDATA PROGRAMFILES SYSTEMROOT USERPROFILE WINDIR";

fn is_automatic(name: &str) -> bool {
    has(AUTOMATIC, name) || name.starts_with("ps") || name.ends_with("preference")
}

fn text_of(path: Option<&Path>) -> Data {
    path.and_then(Path::to_str)
        .map_or(Data::Plain, |path| Data::Text(Value::of(path)))
}

impl PowerShell<'_, '_> {
    pub(super) fn read(&mut self, variable: &Variable) -> Data {
        let name = variable.name.to_lowercase();
        let value = match (variable.drive.as_deref(), name.as_str()) {
            (Some("env"), _) => self.read_environment(&variable.name, variable.span),
            (Some(_), _) => {
                self.unproved("a variable of another scope or drive", variable.span);
                Data::Any
            }
            (None, "home") => text_of(self.judge.context.home.as_deref()),
            (None, "profile") => self.profile(),
            (None, "pwd") => self.location(),
            (None, "lastexitcode" | "pid") => Data::Number,
            (None, name) if has(PLAIN, name) => Data::Plain,
            (None, "psitem") => self.scope.variables.get("_").cloned().unwrap_or(Data::Any),
            (None, name) => self.scope.variables.get(name).cloned().unwrap_or(Data::Any),
        };
        let size = value.words().iter().map(|word| word.text.len() + 1).sum();
        if self.judge.spend(size, variable.span) {
            value
        } else {
            Data::Any
        }
    }

    /// Where the script usually lies that PowerShell runs at each start.
    fn profile(&self) -> Data {
        let directory = match self.is_on_windows {
            true => "Documents/PowerShell",
            false => ".config/powershell",
        };
        let home = self.judge.context.home.as_deref();
        let file = home.map(|it| it.join(directory).join("Microsoft.PowerShell_profile.ps1"));
        text_of(file.as_deref())
    }

    /// The working directory's object.
    pub(super) fn location(&self) -> Data {
        match &*self.scope.process.directories {
            [Some(only)] => Data::Location(text_of(Some(&only.logical)).text()),
            _ => Data::Location(Value::unknown()),
        }
    }

    fn environment_name(&self, name: &str) -> String {
        if self.is_on_windows {
            name.to_uppercase()
        } else {
            name.to_owned()
        }
    }

    fn read_environment(&mut self, name: &str, span: Span) -> Data {
        let (name, context) = (self.environment_name(name), self.judge.context);
        let set_here = self.scope.process.get(&name);
        // An empty text removes the variable, and then it is no argument at all.
        if let Some(value) =
            set_here.filter(|value| value.exact().is_some_and(|text| !text.is_empty()))
        {
            return Data::Text(value.clone());
        }
        let is_set_here = set_here.is_some();
        self.show_environment(Some(&name), span);
        match (name.as_str(), self.is_on_windows) {
            _ if is_set_here => Data::Plain,
            ("HOME", false) | ("USERPROFILE", true) => text_of(context.home.as_deref()),
            ("TMPDIR", false) | ("TEMP", true) => text_of(context.temp_dir.as_deref()),
            _ => Data::Plain,
        }
    }

    /// Objects if the variable of this name is a secret. With no name, any variable may be shown.
    pub(super) fn show_environment(&mut self, name: Option<&str>, span: Span) {
        let name = name.filter(|name| !name.is_empty() && !name.contains(['*', '?', '[', '`']));
        if name.is_none_or(|name| is_secret_variable(&name.to_uppercase())) {
            let shown = format!("env:{}", name.unwrap_or("*"));
            self.judge
                .reveal(Effect::Reveal(Secret::Variable(shown)), span);
        }
    }

    /// Judges giving a variable of the environment this value.
    pub(super) fn export(&mut self, name: &str, value: Value, span: Span) {
        let name = self.environment_name(name);
        // The shell's rules know only `:` between the directories of a list.
        let value = if value.text.contains(';') {
            Value::unknown()
        } else {
            value
        };
        self.judge.check_export(&name, &value, span);
        if has(WINDOWS_PLACES, &name.to_uppercase()) {
            self.judge
                .note(Effect::Set(name.clone()), Cause::Environment, span);
        }
        self.change(span, |scope| scope.process.set(&name, value));
    }

    pub(super) fn assign(&mut self, target: &Expression, value: &Data, updates: bool) {
        match &target.form {
            Form::Variable(variable) if updates => {
                let updated = match (self.read(variable), value) {
                    (Data::Number, Data::Number) => Data::Number,
                    (before, _) => before.with(value),
                };
                self.bind(variable, updated);
            }
            Form::Variable(variable) => {
                // Anything but a text may fail to be worked out, and the old value then stays.
                let value = match (
                    value,
                    self.scope.variables.get(&variable.name.to_lowercase()),
                ) {
                    (Data::Text(_) | Data::Texts(_), _) | (_, None) => value.clone(),
                    (_, Some(before)) => before.or(value),
                };
                self.bind(variable, value);
            }
            Form::Cast(name, inner) if is_plain_type(name) => {
                if let Form::Variable(variable) = &inner.form {
                    self.typed.insert(variable.name.to_lowercase());
                }
                self.assign(inner, &value.vaguely(), updates);
            }
            Form::Access(base, accessors)
                if self.may_change_inside(base, accessors, value, target.span) =>
            {
                // Any variable may hold the same array.
                self.change(target.span, |scope| {
                    let arrays = Rc::make_mut(&mut scope.variables).values_mut();
                    arrays
                        .filter(|value| matches!(value, Data::Texts(_) | Data::PathsOf(_)))
                        .for_each(|value| *value = Data::Plain);
                });
            }
            _ => {
                self.value(target);
                self.unproved("an assignment to part of an object", target.span);
            }
        }
    }

    /// Whether a property or an element is one of plain data, or is the console's encoding.
    fn may_change_inside(
        &mut self,
        base: &Expression,
        accessors: &[Accessor],
        value: &Data,
        span: Span,
    ) -> bool {
        let is_data = match &base.form {
            Form::Type(owner) => owner == "console",
            Form::Variable(variable) => {
                !is_automatic(&variable.name.to_lowercase()) && self.read(variable) == Data::Plain
            }
            _ => false,
        };
        is_data && value.is_plain() && self.access(base, accessors, span).is_plain()
    }

    /// Gives a variable its value.
    pub(super) fn bind(&mut self, variable: &Variable, value: Data) {
        let (name, span) = (variable.name.to_lowercase(), variable.span);
        match variable.drive.as_deref() {
            Some("env") => self.export(&variable.name, value.text(), span),
            Some(_) => self.unproved("a variable of another scope or drive", span),
            None if has(HARMLESS_SETTINGS, &name) => self.has_exit_code |= name == "lastexitcode",
            None if is_automatic(&name) => self.judge.note(
                Effect::Set(format!("${}", variable.name)),
                Cause::Environment,
                span,
            ),
            None => self.store(name, value, span),
        }
    }

    /// Keeps a value under a name in lower case.
    pub(super) fn store(&mut self, name: String, value: Data, span: Span) {
        // A conversion that fails leaves the variable as it was.
        let value = match self.scope.variables.get(&name) {
            Some(before) if self.typed.contains(&name) => before.with(&value).vaguely(),
            _ => value,
        };
        self.change(span, |scope| {
            _ = Rc::make_mut(&mut scope.variables).insert(name, value)
        });
    }
}

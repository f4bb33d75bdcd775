//! Cmdlets that change the working directory, use the network, or start other code.

use super::{Call, Kind};
use crate::judge::Judging;
use crate::judge::paths::{Directory, OnDisk};
use crate::powershell::PowerShell;
use crate::powershell::data::Data;
use crate::powershell::native::program_name;
use crate::values::{Argument, Value};
use crate::{Cause, Effect};
use std::mem;

/// The parameters of a web request that leave it a plain read.
const PLAIN_REQUEST: [&str; 8] = [
    "ConnectionTimeoutSeconds",
    "ErrorAction",
    "Method",
    "OutFile",
    "SkipCertificateCheck",
    "SkipHttpErrorCheck",
    "Uri",
    "UseBasicParsing",
];

impl PowerShell<'_, '_> {
    /// `Set-Location`, `Push-Location` and `Pop-Location`.
    pub(super) fn change_location(&mut self, call: &Call) -> Data {
        self.judge.note(
            Effect::run(call.cmdlet.name),
            Cause::KnownProgram,
            call.span,
        );
        let (mut targets, mut may_fail) =
            (Vec::new(), call.given.len() > 1 || call.input.is_some());
        match (call.cmdlet.kind, call.paths()) {
            (Kind::PopsLocation, _) => targets.extend(
                self.scope
                    .process
                    .pushed
                    .as_deref()
                    .unwrap_or(&[None])
                    .iter()
                    .cloned(),
            ),
            (_, Some(paths)) if !matches!(paths.value.exact(), Some("-" | "+")) => self
                .in_each_directory(|shell, from| {
                    let (files, trees) = shell.files(&paths, from);
                    may_fail |= files.len() != 1
                        || !matches!(paths.value, Data::Text(_) | Data::Location(_));
                    targets.extend((files.is_empty() || !trees.is_empty()).then_some(None));
                    let disk = &shell.judge.disk;
                    for file in files {
                        let target = file
                            .exact()
                            .zip(from)
                            .and_then(|(path, from)| Directory::at(disk, &from.logical.join(path)));
                        let is_there = |target: &Directory| {
                            disk.entry(&target.real.join(".")) == OnDisk::Directory
                        };
                        may_fail |= file.text != paths.value.text().text.replace('\\', "/")
                            && paths.value.text().text.contains(['*', '?', '[', '`']);
                        may_fail |= !target.as_ref().is_some_and(is_there)
                            || disk.has_lost_trees()
                            || target.as_ref().is_some_and(|target| {
                                target.logical.to_string_lossy().contains('[')
                            });
                        targets.push(target);
                    }
                }),
            _ => targets.push(None),
        }
        self.change(call.span, |scope| {
            let process = &mut scope.process;
            targets.extend(process.directories.iter().filter(|_| may_fail).cloned());
            let mut distinct = Vec::new();
            for target in targets {
                distinct.extend(Some(target).filter(|target| !distinct.contains(target)));
            }
            let left = mem::replace(&mut process.directories, distinct.into());
            match call.cmdlet.kind {
                Kind::PushesLocation => process.pushed = Some(left).filter(|_| !may_fail),
                Kind::PopsLocation => process.pushed = None,
                _ => {}
            }
        });
        if call.has("PassThru") {
            Data::Any
        } else {
            Data::Plain
        }
    }

    /// `Invoke-WebRequest` and `Invoke-RestMethod`, which are judged as `curl`.
    pub(super) fn fetch(&mut self, call: &Call) -> Data {
        let method = call
            .value("Method")
            .map_or(Some("GET".to_owned()), |method| {
                Some(method.exact()?.to_uppercase())
            });
        let is_plain = call.input.is_none()
            && call
                .given
                .iter()
                .all(|given| PLAIN_REQUEST.contains(&given.name));
        let method = method
            .filter(|_| is_plain)
            .unwrap_or_else(|| "POST".to_owned());
        let url = call.value("Uri").map_or_else(Value::unknown, Data::text);
        self.in_each_directory(|shell, directory| {
            let mut words = vec![
                Value::of("curl"),
                Value::of("-X"),
                Value::of(&method),
                url.clone(),
            ];
            for (name, flag) in [("OutFile", "-o"), ("InFile", "-T")] {
                for file in call
                    .value(name)
                    .map(|path| shell.expand(&path.text(), directory, call.span))
                    .unwrap_or_default()
                {
                    words.extend([Value::of(flag), file.value]);
                }
            }
            let words: Vec<_> = words
                .into_iter()
                .map(|word| Argument::new(word, call.span))
                .collect();
            shell.invoke(&words, directory, &Value::unknown(), call.span);
        });
        Data::Plain
    }

    /// `Invoke-Expression` and `Start-Process` are never proved, but what they start is searched for
    /// blocked commands.
    pub(super) fn launch(&mut self, call: &Call) -> Data {
        self.unproved(
            if call.cmdlet.kind == Kind::Starts {
                "`Start-Process`"
            } else {
                "`Invoke-Expression`"
            },
            call.span,
        );
        let word = |text: &str| Argument::new(Value::of(text), call.span);
        let words: Vec<_> = match call.value("FilePath") {
            Some(program) => {
                let arguments = call
                    .value("ArgumentList")
                    .map(Data::words)
                    .unwrap_or_default();
                let arguments = arguments
                    .iter()
                    .flat_map(|line| line.text.split_whitespace())
                    .map(|text| word(text.trim_matches('"')));
                [word(&program_name(&program.text().text))]
                    .into_iter()
                    .chain(arguments)
                    .collect()
            }
            // So that a pattern such as `curl | sh` matches.
            None => vec![word("sh")],
        };
        let script = call
            .value("Command")
            .or(call.input)
            .map(Data::text)
            .filter(Value::has_known_text);
        self.for_denials(|shell| {
            shell.deeper(call.span, |shell| {
                shell.in_each_directory(|shell, directory| {
                    shell.invoke(&words, directory, &Value::unknown(), call.span)
                });
                script.iter().for_each(|script| {
                    shell.or_not(|shell| shell.script(&script.text, Some(call.span)))
                });
            });
        });
        Data::Any
    }
}

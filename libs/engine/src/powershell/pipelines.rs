//! Pipelines, their redirects, and what each command's name stands for.

use super::PowerShell;
use super::cmdlets;
use super::data::Data;
use super::syntax::ast::{Command, Element, Expression, Form, Source, Stage};
use crate::judge::Judging;
use crate::judge::paths::Access;
use crate::{Cause, Effect, Span};
use std::mem;

impl PowerShell<'_, '_> {
    /// Judges a pipeline, and gives what it puts out.
    pub(super) fn pipeline(&mut self, stages: &[Stage]) -> Data {
        match stages {
            [only] => self.stage(only, None),
            [only, last] if only_discards(last) => {
                self.unproven(|shell| shell.stage(only, None));
                Data::Plain
            }
            // The stages take turns, so what a later one sets may reach an earlier one.
            _ => loop {
                let before = self.scope.clone();
                let output = self.unproven(|shell| shell.or_not(|shell| shell.stages(stages)));
                if self.scope.is_same_as(&before) || !self.judge.has_room() {
                    return output;
                }
            },
        }
    }

    fn stages(&mut self, stages: &[Stage]) -> Data {
        let pipes = &mut self.judge.progress.pipes;
        let outer = (
            pipes.upstream.clone(),
            mem::take(&mut pipes.this_stage),
            mem::replace(&mut pipes.inside, true),
        );
        let was_downstream = pipes.is_downstream;
        let mut passed = None;
        for stage in stages {
            self.judge.progress.pipes.is_downstream = was_downstream || passed.is_some();
            passed = Some(self.or_not(|shell| shell.stage(stage, passed.as_ref())));
            let pipes = &mut self.judge.progress.pipes;
            pipes.upstream.append(&mut pipes.this_stage);
            pipes.upstream.sort();
            pipes.upstream.dedup();
        }
        let progress = &mut self.judge.progress;
        (
            progress.pipes.upstream,
            progress.pipes.this_stage,
            progress.pipes.inside,
        ) = outer;
        progress.pipes.is_downstream = was_downstream;
        progress.branches.is_pushed_upstream &= progress.pipes.inside;
        passed.unwrap_or(Data::Plain)
    }

    fn stage(&mut self, stage: &Stage, input: Option<&Data>) -> Data {
        // A file is opened before the stage runs, and again where the stage has led.
        let files: Vec<_> = stage
            .redirects
            .iter()
            .filter(|file| !file.is_null())
            .map(|file| (self.value(file), file.span))
            .collect();
        let open = |shell: &mut Self| {
            files
                .iter()
                .for_each(|(file, span)| shell.use_files(Access::Write, file, *span))
        };
        open(self);
        let before = self.scope.process.directories.clone();
        let output = match &stage.source {
            Source::Expression(expression) => self.value(expression),
            Source::Command(command) => self.command(command, input, stage.span),
        };
        if before != self.scope.process.directories {
            open(self);
        }
        if stage.redirects.is_empty() {
            output
        } else {
            output.some_items()
        }
    }

    fn command(&mut self, command: &Command, input: Option<&Data>, span: Span) -> Data {
        if let (Form::ScriptBlock(body), []) = (&command.name.form, command.elements.as_slice()) {
            return self.perhaps(|shell| shell.block(body)).some_items();
        }
        let name = self.value(&command.name);
        let Some(name) = name.exact() else {
            self.judge.note(
                Effect::run(name.text().shown()),
                Cause::UnknownValue,
                command.name.span,
            );
            command
                .elements
                .iter()
                .filter_map(Element::value)
                .for_each(|value| _ = self.value(value));
            return Data::Any;
        };
        let output = self.named_command(name, &command.elements, input, span);
        if command.is_sourced {
            self.unproved("a script that is run in this scope", span);
        }
        output
    }

    /// Judges a cmdlet or a program by the name that it is called.
    pub(super) fn named_command(
        &mut self,
        name: &str,
        elements: &[Element],
        input: Option<&Data>,
        span: Span,
    ) -> Data {
        let usual = cmdlets::usual_name(name, self.is_on_windows);
        let is_literal = |value: &Expression| value.literal().is_some();
        let are_literal = elements.iter().filter_map(Element::value).all(is_literal);
        if let Some(cmdlet) = cmdlets::find(usual, self.is_on_windows) {
            // Whoever writes `rm -rf` means the program, and the agent's terminal may be Git Bash.
            if cmdlets::find(cmdlets::usual_name(name, false), false).is_none()
                && are_literal
                && !cmdlet.is_spelt_out_in(elements)
                && !cmdlet.bind(elements).unbound.is_empty()
            {
                self.for_denials(|shell| _ = shell.native(name, elements, input, span));
            }
            // A cmdlet's failure need not show in the call's status.
            self.judge.progress.success.may_hide_failure |= self.has_exit_code;
            return self.unproven(|shell| shell.cmdlet(cmdlet, elements, input, span));
        }
        let output = self.native(usual, elements, input, span);
        // Whoever writes `rm -Recurse -Force` means the cmdlet, on any system.
        if let Some(cmdlet) = cmdlets::find(cmdlets::usual_name(name, true), true)
            && are_literal
            && cmdlet.is_spelt_out_in(elements)
        {
            self.perhaps(|shell| shell.cmdlet(cmdlet, elements, input, span));
        }
        output
    }
}

/// Whether the stage is a bare `Out-Null`.
fn only_discards(stage: &Stage) -> bool {
    let is_out_null = |name: &str| name.eq_ignore_ascii_case("Out-Null");
    matches!(&stage.source, Source::Command(command)
        if command.elements.is_empty() && stage.redirects.is_empty() && command.name.literal().is_some_and(is_out_null))
}

impl Element {
    /// The expression in it, if it has one.
    pub(super) fn value(&self) -> Option<&Expression> {
        match self {
            Self::Parameter { value, .. } => value.as_ref(),
            Self::EndOfParameters(_) => None,
            Self::Argument(value) => Some(value),
        }
    }
}

impl Expression {
    /// Whether it is the automatic variable of this name.
    pub(super) fn is_variable(&self, name: &str) -> bool {
        matches!(&self.form, Form::Variable(variable) if variable.drive.is_none() && variable.name.eq_ignore_ascii_case(name))
    }

    fn is_null(&self) -> bool {
        self.is_variable("null")
    }
}

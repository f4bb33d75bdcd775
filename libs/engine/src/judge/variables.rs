//! Judges variables that change what later commands do.

use crate::judge::Judge;
use crate::programs::variables;
use crate::values::zsh::Special;
use crate::values::{Value, zsh};
use crate::{Cause, Effect, Span};

impl Judge<'_> {
    /// Objects where zsh would act on this value of the variable, and says how zsh treats it.
    pub(crate) fn check_special(
        &mut self,
        name: &str,
        value: &Value,
        span: Span,
    ) -> Option<Special> {
        let special = zsh::special(name)?;
        if special == Special::Steering || (special == Special::Arithmetic && !value.is_numeric()) {
            self.note(Effect::Set(name.to_owned()), Cause::Environment, span);
        }
        Some(special)
    }

    pub(crate) fn check_export(&mut self, name: &str, value: &Value, span: Span) {
        self.check_special(name, value, span);
        if variables::steers_programs(name)
            && !variables::is_harmless_setting(name, value.exact())
            && !self.accept_location(name, value, span)
        {
            self.note(Effect::Set(name.to_owned()), Cause::Environment, span);
        }
    }
}

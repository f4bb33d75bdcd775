//! Properties and methods. Reading a property changes nothing, but a method must be on a list.

use super::PowerShell;
use super::data::Data;
use super::syntax::ast::{Accessor, Expression, Form};
use crate::Span;
use crate::judge::paths::Access;
use crate::list::has;

/// Methods that give a string, a number or a truth value, on any object that has them.
const METHODS: &str = "adddays addhours addminutes addseconds compareto contains containskey endswith equals indexof \
    ismatch lastindexof padleft padright split startswith substring tochararray tolower tolowerinvariant tostring \
    touniversaltime toupper toupperinvariant trim trimend trimstart";
/// Methods that are harmless on a plain value. A file's object has a `Replace` too.
const PLAIN_METHODS: &str = "getenumerator insert match matches remove replace";
/// Properties that hold no object of a file.
const PLAIN_PROPERTIES: &str = "attributes basename count creationtime directoryname extension filename fullname hash \
    lastwritetime lastwritetimeutc length line linenumber mode name path psiscontainer source version";
/// Types, and their static members that only compute.
const STATIC_MEMBERS: &[(&str, &str)] = &[
    ("console", "inputencoding outputencoding"),
    ("datetime", "now today utcnow"),
    ("environment", "newline osversion processorcount"),
    ("guid", "newguid"),
    ("int", "maxvalue minvalue parse"),
    (
        "io.path",
        "changeextension combine getdirectoryname getextension getfilename getfilenamewithoutextension getfullpath",
    ),
    ("math", "abs ceiling floor max min pow round sqrt truncate"),
    ("regex", "escape ismatch match matches replace split"),
    (
        "string",
        "concat empty format isnullorempty isnullorwhitespace join",
    ),
    ("text.encoding", "ascii unicode utf8"),
    ("text.utf8encoding", "new"),
];

/// Whether `ForEach-Object` may be given this name, which it would call if it were a method's.
pub(super) fn is_harmless_member(name: &str) -> bool {
    has(PLAIN_PROPERTIES, name) || has(METHODS, name)
}

impl Data {
    /// The property of this name, which is in lower case.
    pub(super) fn property(&self, name: &str) -> Self {
        match (self, name) {
            (Self::Files(files), "fullname") => Self::PathsOf(files.clone()),
            (Self::Location(path), "path") => Self::Text(path.clone()),
            (Self::Files(_), _) if has(PLAIN_PROPERTIES, name) => Self::Plain,
            _ => self.vaguely(),
        }
    }
}

impl PowerShell<'_, '_> {
    /// Judges taking members and elements from a value, and gives the last.
    pub(super) fn access(&mut self, base: &Expression, accessors: &[Accessor], span: Span) -> Data {
        let mut value = self.value(base);
        for (position, accessor) in accessors.iter().enumerate() {
            let (name, is_static, arguments) = match accessor {
                Accessor::Member {
                    name,
                    is_static,
                    arguments,
                } => (name.as_str(), *is_static, arguments),
                Accessor::Index(index) => {
                    self.value(index);
                    // An element of a path is one of its letters.
                    value = if matches!(value, Data::Files(_)) {
                        value
                    } else {
                        value.vaguely()
                    };
                    continue;
                }
            };
            if let (false, "foreach" | "where", Some([block])) =
                (is_static, name, arguments.as_deref())
                && matches!(block.form, Form::ScriptBlock(_))
            {
                let output = self.selector(block, &value);
                value = if name == "where" {
                    value.some_items()
                } else {
                    output
                };
                continue;
            }
            let given: Vec<_> = arguments
                .iter()
                .flatten()
                .map(|argument| self.value(argument))
                .collect();
            value = match (&base.form, arguments) {
                (Form::Type(owner), _) if is_static && position == 0 => {
                    self.static_member(owner, name, &given, span)
                }
                (_, None) if !is_static => value.property(name),
                _ if !is_static
                    && (has(METHODS, name) || (value.is_plain() && has(PLAIN_METHODS, name))) =>
                {
                    given.iter().fold(Data::Plain, |all, next| all.with(next))
                }
                _ => {
                    self.unproved("a .NET member that is not known", span);
                    Data::Any
                }
            };
        }
        value
    }

    fn static_member(&mut self, owner: &str, name: &str, given: &[Data], span: Span) -> Data {
        if STATIC_MEMBERS
            .iter()
            .any(|(known, members)| *known == owner && has(members, name))
        {
            return Data::Plain;
        }
        // These are not proved, since .NET has a working directory of its own. They are judged too,
        // so that a prompt names the file at stake.
        if has("io.file io.directory", owner) {
            let accesses: &[Access] = match name {
                "exists" => &[],
                "copy" => &[Access::Read, Access::Write],
                "move" => &[Access::Write, Access::Write],
                _ if name.starts_with("read") || name == "openread" => &[Access::Read],
                _ if name.starts_with("get") || name.starts_with("enumerate") => &[Access::List],
                _ => &[Access::Write],
            };
            accesses
                .iter()
                .zip(given)
                .for_each(|(access, path)| self.use_files(*access, path, span));
        }
        if let ("environment", "getenvironmentvariable" | "getenvironmentvariables") = (owner, name)
        {
            self.show_environment(given.first().and_then(Data::exact), span);
        }
        self.unproved("a .NET member that is not known", span);
        Data::Any
    }
}

//! Meets the walk's demands, once all assignments are known.

use super::tree::Node;
use super::values::Resolver;
use super::walk::{Demand, Walk};
use super::{FileAccess, FileUse, Refusal, Surroundings, strings};
use std::collections::BTreeSet;

pub(super) fn work_out(
    walk: &Walk,
    surroundings: Surroundings,
    work: usize,
) -> Result<BTreeSet<FileUse>, Refusal> {
    let mut resolver = Resolver::new(walk, surroundings, work);
    let mut uses = BTreeSet::new();
    for demand in &walk.demands {
        let (accesses, path) = match *demand {
            Demand::File(access, path) => (BTreeSet::from([access]), path),
            Demand::Open { path, mode } => (accesses_of(&mut resolver, mode)?, path),
            Demand::Template(receiver) => {
                let is_plain = |template: &String| strings::is_plain_template(template);
                let templates = resolver.values(receiver);
                if !templates.is_some_and(|templates| templates.iter().all(is_plain)) {
                    return Err(Refusal::Unsupported);
                }
                continue;
            }
        };
        let paths = resolver.values(path);
        for path in paths.ok_or(Refusal::UnknownPath)? {
            uses.extend(accesses.iter().map(|access| FileUse {
                access: *access,
                path: path.clone(),
            }));
        }
    }
    Ok(uses)
}

fn accesses_of<'t>(
    resolver: &mut Resolver<'_, 't>,
    mode: Node<'t>,
) -> Result<BTreeSet<FileAccess>, Refusal> {
    let modes = resolver.values(mode);
    let mut accesses = BTreeSet::new();
    for mode in modes.ok_or(Refusal::Unsupported)? {
        if mode.contains(['r', '+']) {
            accesses.insert(FileAccess::Read);
        }
        if mode.contains(['w', 'a', 'x', '+']) {
            accesses.insert(FileAccess::Write);
        }
    }
    Ok(accesses)
}

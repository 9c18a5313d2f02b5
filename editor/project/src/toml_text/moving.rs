//! Changing the order of tables.

use super::TomlText;
use super::lines::Kind;

impl TomlText<'_> {
    /// Puts the table at `path`, with its comments, just before that at `other`. Nothing moves, and it gives false, unless both
    /// have headers of their own or both are keys under one header.
    pub(crate) fn move_before(&mut self, path: &[&str], other: &[&str]) -> bool {
        let (lines, others) = (self.0.under(path), self.0.under(other));
        let (Some(&first), Some(&target)) = (lines.first(), others.first()) else { return false };
        let all = &mut self.0.all;
        let have_headers =
            lines.iter().all(|&index| all[index].depth >= path.len()) && all[target].kind != Kind::Pair;
        let are_keys = lines.iter().chain([&target]).all(|&index| {
            all[index].kind == Kind::Pair
                && all[index].depth == all[target].depth
                && all[index].depth < path.len()
        });
        if !have_headers && !are_keys {
            return false;
        }
        // The blank lines stay where they are.
        let [(gap, own), (targets_gap, targets_own)] = [first, target].map(|index| all[index].split_above());
        (all[first].above, all[target].above) =
            (format!("{targets_gap}{own}").into(), format!("{gap}{targets_own}").into());
        lines.into_iter().for_each(|index| self.0.relink(index, target));
        true
    }
}

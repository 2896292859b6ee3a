//! What `--help` prints.

use aileron_tests::World;

/// A doc comment on a group of flags would replace it.
#[test]
fn each_commands_help_starts_with_its_own_summary() {
    let world = World::default();
    for parent in ["", "release"] {
        let help = world.aileron(&format!("{parent} -h"), "").exits(0).stdout;
        let commands = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
        for (name, summary) in commands
            .filter_map(|line| line.strip_prefix("  ")?.split_once("  "))
            .filter(|(name, _)| !["", "help"].contains(name))
        {
            let own = world.aileron(&format!("{parent} {name} -h"), "").exits(0).stdout;
            assert!(own.starts_with(summary.trim()), "{name}: {own}");
        }
    }
}

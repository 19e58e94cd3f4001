//! The list of commands in `--help`, grouped by what a user wants. Clap itself has only one list.

use clap::Command;

pub struct Group {
    pub heading: &'static str,
    /// By the names of their types.
    pub commands: &'static [&'static str],
}

pub fn with_groups(lab: Command, groups: &[Group]) -> Command {
    let width = lab.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let of_type = |type_name: &&str| {
        lab.get_subcommands().find(|command| command.get_name().replace('-', "").eq_ignore_ascii_case(type_name))
    };
    let mut list = String::new();
    for group in groups {
        list += &format!("{}\n", group.heading);
        for command in group.commands.iter().filter_map(of_type) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            list += &format!("  {:width$}  {about}\n", command.get_name());
        }
        list += "\n";
    }
    lab.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}Options:\n{{options}}{{after-help}}"))
}

#[test]
fn the_help_lists_every_command_under_a_heading() {
    let mut lab = super::Cli::grouped();
    let help = lab.render_help().to_string();
    for command in lab.get_subcommands().filter(|command| command.get_name() != "help") {
        assert_eq!(help.matches(&format!("\n  {} ", command.get_name())).count(), 1, "{command}");
    }
    assert!(help.contains("(any UCI engine)\n  match ") && help.contains("--jobs"), "{help}");
}

#[test]
fn a_command_of_two_words_is_found_by_its_type() {
    let lab = Command::new("lab").subcommand(Command::new("legal-moves"));
    let help = with_groups(lab, &[Group { heading: "Chess", commands: &["LegalMoves"] }]).render_help().to_string();
    assert!(help.contains("Chess\n  legal-moves"), "{help}");
}

//! From `-engine` and `-each` to a player.

use anyhow::{Context, Result, ensure};

use super::words::Flag;
use crate::lab::players::{Player, escape};
use crate::variants::Family;

pub struct Engine {
    pub player: Player,
    pub time_margin_ms: Option<u32>,
}

/// What `each` says wins over the engine's own words, as in both tools. `timeouts` are as `ping-ms=60000`.
pub fn parse(mut flag: Flag, each: &[String], timeouts: &[String]) -> Result<Engine> {
    for rivals in [["tc=", "st="], ["depth=", "plies="]] {
        let is_rival = |word: &String| rivals.iter().any(|key| word.starts_with(key));
        if each.iter().any(is_rival) {
            flag.words.retain(|word| !is_rival(word));
        }
    }
    flag.words.extend_from_slice(each);
    let command = flag.text("cmd").context("an -engine needs cmd=")?;
    let mut parts = vec![format!("cmd={command}")];
    flag.only("proto", &["uci"])?;
    flag.only("restart", &["off", "auto"])?;
    for key in ["name", "dir"] {
        parts.extend(flag.text(key).map(|value| format!("{key}={value}")));
    }
    for (theirs, ours) in [("nodes", "nodes"), ("depth", "depth"), ("plies", "depth"), ("st", "st")] {
        let limit = flag.text(theirs).filter(|value| value != "0");
        parts.extend(limit.map(|value| format!("{ours}={value}")));
    }
    let clock = flag.text("tc").filter(|control| !["inf", "infinite"].contains(&control.as_str()));
    parts.extend(clock.map(|control| format!("tc={control}")));
    parts.extend_from_slice(timeouts);
    let arguments =
        shlex::split(&flag.text("args").unwrap_or_default()).context("args has a quote that is not closed")?;
    parts.extend(arguments.iter().map(|argument| format!("arg={argument}")));
    parts.extend(flag.words.extract_if(.., |word| word.starts_with("option.") || word.starts_with("arg=")));
    let time_margin_ms = flag.value("timemargin")?;
    flag.refuse_rest()?;

    let is_named = parts.iter().any(|part| part.starts_with("name="));
    let mut player =
        Player::parse(&parts.iter().map(|part| escape(part)).collect::<Vec<_>>().join(","), &Family::shipped())?;
    if !is_named {
        player.name = std::path::Path::new(&command).file_name().unwrap_or_default().to_string_lossy().into();
    }
    ensure!(player.limit.is_some(), "{} has no limit; give tc=, st=, nodes= or depth=", player.name);
    Ok(Engine { player, time_margin_ms })
}

//! From `-engine` and `-each` to a player.

use anyhow::{Context, Result, ensure};

use super::words::Flag;
use crate::lab::player::limit::milliseconds;
use crate::lab::player::{Player, escape};

pub struct Engine {
    pub player: Player,
    pub time_margin_ms: Option<u32>,
}

/// `flag` has the words of `-each`, and then the engine's own.
pub fn parse(mut flag: Flag) -> Result<Engine> {
    let command = flag.text("cmd").context("an -engine needs cmd=")?;
    let mut parts = vec![format!("cmd={command}")];
    flag.only("proto", &["uci"])?;
    flag.only("restart", &["off", "auto"])?;
    for key in ["name", "dir", "nodes", "depth"] {
        parts.extend(flag.text(key).map(|value| format!("{key}={value}")));
    }
    parts.extend(flag.text("plies").map(|plies| format!("depth={plies}")));
    let clock = flag.text("tc").filter(|control| !["inf", "infinite"].contains(&control.as_str()));
    parts.extend(clock.map(|control| format!("tc={control}")));
    if let Some(seconds) = flag.text("st") {
        let time = milliseconds(&seconds).with_context(|| format!("st cannot be {seconds:?}"))?;
        parts.push(format!("movetime={time}"));
    }
    let arguments =
        shlex::split(&flag.text("args").unwrap_or_default()).context("args has a quote that is not closed")?;
    parts.extend(arguments.iter().map(|argument| format!("arg={argument}")));
    parts.extend(flag.words.extract_if(.., |word| word.starts_with("option.") || word.starts_with("arg=")));
    let time_margin_ms = flag.value("timemargin")?;
    flag.refuse_rest()?;

    let is_named = parts.iter().any(|part| part.starts_with("name="));
    let mut player = Player::parse(&parts.iter().map(|part| escape(part)).collect::<Vec<_>>().join(","))?;
    if !is_named {
        player.name = std::path::Path::new(&command).file_name().unwrap_or_default().to_string_lossy().into();
    }
    ensure!(player.limit.is_some(), "{} has no limit; give tc=, st=, nodes= or depth=", player.name);
    Ok(Engine { player, time_margin_ms })
}

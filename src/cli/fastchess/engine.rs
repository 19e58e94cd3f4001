//! From `-engine` and `-each` to a player.

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

use super::settings::More;
use super::words::{Flag, split_arguments};
use super::{Persona, engines_file};
use crate::lab::players::limit::{TimeControl, milliseconds};
use crate::lab::players::{Player, escape};
use crate::variants::Family;

const USUAL_TIMEOUTS: [(&str, u32); 3] = [("startup-ms", 10_000), ("ucinewgame-ms", 60_000), ("ping-ms", 60_000)];

/// As fastchess's config has it. An empty text or a 0 is not set.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Engine {
    pub name: String,
    dir: String,
    cmd: String,
    args: String,
    restart: bool,
    options: Vec<(String, String)>,
    limit: Limit,
    variant: u8,
    /// The rest is cutechess-cli's. These are settings of a player, such as `ponder=true`.
    player_keys: Vec<String>,
    timeout_scale: Option<f64>,
    pub book: Option<String>,
    pub book_depth: Option<usize>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Limit {
    tc: Times,
    nodes: u64,
    plies: u32,
}

/// In milliseconds.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Times {
    increment: u32,
    fixed_time: u32,
    time: u32,
    moves: u32,
    timemargin: u32,
}

impl Engine {
    pub fn parse(flag: &mut Flag) -> Result<Self> {
        let mut engine = Self::default();
        engine.take(flag)?;
        Ok(engine)
    }

    /// What `-each` says wins over the engine's own words, as in both tools.
    pub fn take_each(&mut self, words: &[String]) -> Result<()> {
        let mut flag = Flag { name: "-each".into(), words: words.into() };
        self.take(&mut flag)?;
        flag.refuse_rest()
    }

    fn take(&mut self, flag: &mut Flag) -> Result<()> {
        if let Some(name) = flag.text("conf") {
            self.take(&mut Flag { name: format!("conf={name}"), words: engines_file::words_of(&name)? })?;
        }
        flag.only("proto", &["uci"])?;
        for (key, setting) in
            [("cmd", &mut self.cmd), ("name", &mut self.name), ("dir", &mut self.dir), ("args", &mut self.args)]
        {
            flag.set(key, setting)?;
        }
        self.restart = flag.only("restart", &["on", "off", "auto"])?.map_or(self.restart, |mode| mode == "on");
        for word in flag.words.extract_if(.., |word| word.starts_with("option.")) {
            let (name, value) = word.split_once('=').unwrap_or((&word, ""));
            self.options.push((name["option.".len()..].into(), value.into()));
        }
        self.take_limit(flag)?;
        self.take_cutechess_keys(flag)
    }

    fn take_limit(&mut self, flag: &mut Flag) -> Result<()> {
        let Limit { tc: times, nodes, plies } = &mut self.limit;
        flag.set("nodes", nodes)?;
        flag.set("plies", plies)?;
        flag.set("depth", plies)?;
        flag.set("timemargin", &mut times.timemargin)?;
        let clock = flag.text("tc").map(|control| control.to_lowercase());
        let move_time = flag.text("st");
        if clock.is_some() || move_time.is_some() {
            *times = Times { timemargin: times.timemargin, ..Times::default() };
        }
        if let Some(text) = clock.filter(|text| !["inf", "infinite", "0", "0+0"].contains(&text.as_str())) {
            let control = TimeControl::parse(&text).map_err(Error::msg).with_context(|| format!("tc={text}"))?;
            times.time = control.base_ms;
            times.increment = control.increment_ms;
            times.moves = control.moves.map_or(0, u32::from);
        }
        if let Some(text) = move_time {
            times.fixed_time =
                milliseconds(&text).with_context(|| format!("st cannot be {text:?}; it takes seconds"))?;
        }
        Ok(())
    }

    fn take_cutechess_keys(&mut self, flag: &mut Flag) -> Result<()> {
        let keys = &mut self.player_keys;
        for switch in ["ponder", "whitepov"] {
            let value = flag.has(switch).then_some(true).or(flag.value(switch)?);
            keys.extend(value.map(|value| format!("{switch}={value}")));
        }
        for key in ["arg", "stderr"] {
            keys.extend(flag.texts(key).iter().map(|value| format!("{key}={value}")));
        }
        for text in flag.texts("initstr") {
            keys.extend(text.split("\\n").map(|line| format!("initstr={line}")));
        }
        keys.extend(flag.has("debug").then(|| "initstr=debug on".into()));
        // A UCI engine makes no claims to trust.
        flag.has("trust");
        self.timeout_scale = flag.value("tscale")?.or(self.timeout_scale);
        self.book = flag.text("book").or(self.book.take());
        self.book_depth = flag.value("bookdepth")?.or(self.book_depth);
        Ok(())
    }

    /// Without a name of its own it has that of its file.
    pub fn player(&self, persona: Persona, more: &More) -> Result<Player> {
        ensure!(!self.cmd.is_empty(), "an -engine needs cmd=");
        let is_file = |path: &str| which::which(Path::new(&self.dir).join(path)).is_ok() || Path::new(path).is_file();
        // cutechess-cli takes a whole command line there.
        let has_arguments = persona == Persona::Cutechess && !is_file(&self.cmd);
        let mut words = if has_arguments { split_arguments(&self.cmd)? } else { vec![self.cmd.clone()] };
        words.extend(split_arguments(&self.args)?);
        let (command, arguments) = words.split_first().context("an -engine needs cmd=")?;
        let stem = Path::new(command).file_stem().unwrap_or_default().to_string_lossy();

        let mut parts = vec![format!("cmd={command}")];
        parts.push(format!("name={}", if self.name.is_empty() { &*stem } else { &self.name }));
        parts.extend((!self.dir.is_empty()).then(|| format!("dir={}", self.dir)));
        parts.extend(arguments.iter().map(|argument| format!("arg={argument}")));
        parts.extend(self.restart.then(|| "restart=true".into()));
        parts.extend(self.limit.keys());
        for (key, usual) in USUAL_TIMEOUTS {
            let time = f64::from(more.timeouts.get(key).copied().unwrap_or(usual)) * self.timeout_scale.unwrap_or(1.0);
            parts.push(format!("{key}={}", time as u32));
        }
        parts.extend_from_slice(&self.player_keys);
        parts.extend(self.options.iter().map(|(name, value)| format!("option.{name}={value}")));
        let spec = parts.iter().map(|part| escape(part)).collect::<Vec<_>>().join(",");
        let player = Player::parse(&spec, &Family::shipped())
            .map_err(|error| Error::msg(format!("the engine {}: {}", self.cmd, error.root_cause())))?;
        ensure!(player.limit.is_some(), "{} has no limit; give tc=, st=, nodes= or depth=", player.name);
        Ok(player)
    }
}

impl Limit {
    fn keys(&self) -> Vec<String> {
        let Times { increment, fixed_time, time, moves, timemargin } = self.tc;
        let control = TimeControl { base_ms: time, increment_ms: increment, moves: NonZeroU32::new(moves) };
        let keys = [
            (self.nodes > 0, format!("nodes={}", self.nodes)),
            (self.plies > 0, format!("depth={}", self.plies)),
            (time > 0 || increment > 0, format!("tc={control}")),
            (fixed_time > 0, format!("st={}", f64::from(fixed_time) / 1000.0)),
            (timemargin > 0, format!("timemargin={timemargin}")),
        ];
        keys.into_iter().filter_map(|(is_set, key)| is_set.then_some(key)).collect()
    }
}

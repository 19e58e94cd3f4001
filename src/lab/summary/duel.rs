//! A match.

use serde_json::json;

use super::{causes_text, tally_json};
use crate::lab::output::{Exit, Output, percent};
use crate::lab::runner::Standings;
use crate::lab::stats::{Model, Pentanomial, SIGNIFICANT, Sprt, Verdict, interval};

pub const TOO_FEW: &str = "With so few pairs, intervals and LOS look surer than they are.";

pub fn summarize(standings: &Standings) -> Output {
    let (plan, tally) = (&standings.plan, &standings.tallies[0]);
    let [first, second] = plan.names(&plan.pairings[0]);
    let mut output = Output::sentence(format!("{first} against {second}"), tally_json(tally));
    output.say(format!(
        "Games        {}: {} won, {} drawn, {} lost",
        tally.games(),
        tally.wins,
        tally.draws,
        tally.losses
    ));
    let figures = figures(tally.pentanomial, plan.sprt);
    output.blocks.extend(figures.blocks);
    output.note(figures.json);
    output.say(format!("Endings      {}\n\n", causes_text(&tally.endings)));

    let (verdict, conclusion) = (standings.verdict(), conclusion(standings));
    output.say(&conclusion);
    output.note(json!({"verdict": verdict, "conclusion": conclusion}));
    output.exit = match verdict {
        Some(Verdict::Fail) => Exit::SprtFailed,
        Some(Verdict::Undecided) if plan.shard.of == 1 => Exit::SprtUndecided,
        _ => Exit::Done,
    };
    output
}

/// All that follows from the counts alone.
pub fn figures(counts: Pentanomial, sprt: Option<Sprt>) -> Output {
    let (estimate, llr) = (counts.estimate(), sprt.map(|sprt| sprt.llr(counts)));
    let mut output = Output { json: json!(estimate), ..Output::default() };
    output.note(
        json!({"llr": llr, "sprt": sprt, "verdict": sprt.map(|sprt| sprt.verdict(counts)), "pentanomial": counts}),
    );
    output.say(format!("Pentanomial  {}", counts.0.map(|count| count.to_string()).join(", ")));
    output.say(format!("Elo          {}", estimate.elo_text()));
    output.say(format!("nElo         {}", interval(estimate.nelo, estimate.nelo_error)));
    output.say(format!("LOS          {}", estimate.los.map_or("-".into(), percent)));
    if let Some((Sprt { elo0, elo1, model }, llr)) = sprt.zip(llr) {
        output.say(format!(
            "LLR          {llr:.2} (bounds ±{:.2}), for {elo0} against {elo1} {}",
            Sprt::BOUND,
            unit(model)
        ));
    }
    output
}

fn unit(model: Model) -> &'static str {
    if model == Model::Normalized { "nElo" } else { "Elo" }
}

fn conclusion(standings: &Standings) -> String {
    let (plan, tally) = (&standings.plan, &standings.tallies[0]);
    let [first, second] = plan.names(&plan.pairings[0]);
    let strength = match tally.wins > tally.losses {
        _ if tally.is_all_identical() => {
            "Every game was identical with the players swapped: here they play alike.".into()
        }
        _ if tally.pentanomial.p_value() >= SIGNIFICANT => "These games cannot tell yet who is stronger.".into(),
        true => format!("{first} is stronger than {second}."),
        false => format!("{second} is stronger than {first}."),
    };
    let Some((Sprt { elo0, elo1, model }, verdict)) = plan.sprt.zip(standings.verdict()) else { return strength };
    let (word, likelier, other) = match verdict {
        Verdict::Pass => ("passed", elo1, elo0),
        Verdict::Fail => ("failed", elo0, elo1),
        Verdict::Undecided => return format!("The SPRT is undecided. {strength}"),
    };
    format!(
        "The SPRT {word}: a lead of {likelier} {} for {first} is likelier than one of {other}. {strength}\n\
         Its stopping rule biases the Elo figure; a match with --games and another seed does not.",
        unit(model)
    )
}

//! What the jobs that play games have in common: their cores, and how their outside engines are treated.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::Plan;
use crate::lab::players::Contestant;
use crate::lab::players::outside::Supervision;
use crate::lab::system::affinity;
use crate::lab::system::console::warn;

pub struct Venue {
    pub supervision: Arc<Supervision>,
    /// How long a job rests after each game.
    pub pause: Duration,
    /// The processors that the jobs keep to, one each, if they do.
    processors: Option<Vec<usize>>,
    jobs: AtomicUsize,
}

impl Venue {
    pub fn new(supervision: Supervision, processors: Option<Vec<usize>>, pause: Duration) -> Self {
        let processors = processors.map(|processors| affinity::spread_out(&processors));
        Self { supervision: Arc::new(supervision), pause, processors, jobs: AtomicUsize::new(0) }
    }

    pub fn of(plan: &Plan) -> Result<Self> {
        Ok(Self::new(plan.oversight.supervision()?, plan.pin.then(affinity::allowed), Duration::ZERO))
    }

    pub fn pins_jobs(&self) -> bool {
        self.processors.is_some()
    }

    /// Each job calls it once, on its own thread. Returns the job's number, from 1.
    pub fn admit_job(&self) -> usize {
        let earlier = self.jobs.fetch_add(1, Relaxed);
        if let Some(processors) = &self.processors
            && !processors.get(earlier).is_some_and(|&processor| affinity::pin_thread(processor))
        {
            warn(&format!("job {} could not be pinned to a core", earlier + 1));
        }
        earlier + 1
    }

    pub fn admit_player(&self, contestant: &mut Contestant, name: &str, job: usize) {
        if let Contestant::Outside(outside) = contestant {
            outside.supervise(&self.supervision, name, job);
        }
    }
}

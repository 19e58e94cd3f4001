//! Doing tasks on many threads while taking their results in order, so that no result depends on timing.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::engine::STACK_BYTES;
use crate::search::Control;

/// How many tasks each thread may run ahead of the oldest unfinished one. It bounds memory.
const LEAD_PER_JOB: usize = 16;
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

pub struct Pool {
    pub jobs: usize,
    /// Stopped by Ctrl-C.
    pub interrupt: Control,
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// A thread's state, made by its first task.
pub fn made_once<State>(kept: &mut Option<State>, make: impl FnOnce() -> Result<State>) -> Result<&mut State> {
    match kept {
        Some(state) => Ok(state),
        None => Ok(kept.insert(make()?)),
    }
}

impl Pool {
    /// Each thread has a `State` of its own. `work` is given a control that stops once its result is not wanted.
    ///
    /// Ends when there is no task and no result is due, when `take` breaks or anything fails, or on an interrupt.
    /// So `tasks` may give `None` while it waits for results, and is asked again after each.
    pub fn run<Task: Send, State: Default, Output: Send>(
        &self,
        tasks: impl IntoIterator<Item = Task>,
        work: impl Fn(&mut State, Task, &Control) -> Result<Output> + Sync,
        take: impl FnMut(Output) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (task_sender, task_receiver) = mpsc::channel();
        let (result_sender, results) = mpsc::channel();
        let queue = Mutex::new(task_receiver);
        let unwanted = Control::default();
        let next_task = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
        thread::scope(|scope| {
            for result_sender in vec![result_sender; self.jobs] {
                let (work, unwanted) = (&work, &unwanted);
                let serve = move || {
                    let mut state = State::default();
                    while let Some((number, task)) = next_task().filter(|_| !unwanted.is_stopped()) {
                        let _ = result_sender.send((number, work(&mut state, task, unwanted)));
                    }
                };
                let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve);
                spawned.context("this machine cannot start so many jobs")?;
            }
            let outcome = self.coordinate(tasks.into_iter(), task_sender, results, take);
            unwanted.stop();
            outcome
        })
    }

    fn coordinate<Task, Output>(
        &self,
        mut tasks: impl Iterator<Item = Task>,
        queue: mpsc::Sender<(usize, Task)>,
        results: mpsc::Receiver<(usize, Result<Output>)>,
        mut take: impl FnMut(Output) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut early = BTreeMap::new();
        let mut sent = 0;
        let mut taken = 0;
        while !self.interrupt.is_stopped() {
            if let Some(result) = early.remove(&taken) {
                taken += 1;
                if take(result?)?.is_break() {
                    break;
                }
            } else if sent - taken < LEAD_PER_JOB * self.jobs
                && let Some(task) = tasks.next()
            {
                let _ = queue.send((sent, task));
                sent += 1;
            } else if taken == sent {
                break;
            } else {
                early.extend(results.recv_timeout(INTERRUPT_POLL));
            }
        }
        Ok(())
    }

    /// Every task's result, in order.
    pub fn map<Task: Send, Output: Send>(
        &self,
        tasks: impl IntoIterator<Item = Task>,
        work: impl Fn(Task, &Control) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        self.collect(tasks, |(): &mut (), task, control| work(task, control), || {})
    }

    /// As `map`, with a `State` for each thread, and a call of `tick` for each result.
    pub fn collect<Task: Send, State: Default, Output: Send>(
        &self,
        tasks: impl IntoIterator<Item = Task>,
        work: impl Fn(&mut State, Task, &Control) -> Result<Output> + Sync,
        mut tick: impl FnMut(),
    ) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        let keep = |output| {
            tick();
            outputs.push(output);
            Ok(ControlFlow::Continue(()))
        };
        self.run(tasks, work, keep)?;
        self.check_interrupt().map(|()| outputs)
    }

    pub fn check_interrupt(&self) -> Result<()> {
        anyhow::ensure!(!self.interrupt.is_stopped(), "interrupted");
        Ok(())
    }
}

//! The table's memory: lock-free, and shared by all threads.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use static_assertions::{assert_eq_size, assert_impl_all};

use super::entry::{AGES, CHECK_BITS, CHECK_MASK, Entry, Packed};
use super::journal::Journal;
use crate::chess::Move;
use crate::platform::{cpu, memory};
use crate::search::{Bound, Depth, Ply, Score};

const WAYS: usize = 3;
/// With more buckets in use than this, clearing sweeps the whole table.
const JOURNAL_LENGTH: usize = 1 << 16;
/// A result for the same position replaces one that is less than this much deeper.
const REPLACE_WITHIN: Depth = Depth::plies(4);

#[repr(align(32))]
struct Bucket {
    entries: [AtomicU64; WAYS],
    checks: AtomicU64,
}

impl Default for Bucket {
    #[inline(always)]
    fn default() -> Self {
        Self { entries: [const { AtomicU64::new(0) }; WAYS], checks: AtomicU64::new(0) }
    }
}

assert_eq_size!(Bucket, [u8; 32]);
assert_impl_all!(Table: Send, Sync);

impl Bucket {
    #[inline(always)]
    fn get(&self, way: usize) -> Packed {
        Packed(self.entries[way].load(Relaxed))
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, Packed)> {
        let checks = self.checks.load(Relaxed);
        let stored_check = |way| checks >> (way * CHECK_BITS) & CHECK_MASK;
        let mut ways = (0..WAYS).map(|way| (way, self.get(way)));
        ways.find(|&(way, packed)| packed.check(key) == stored_check(way) && !packed.is_empty())
    }

    #[inline(always)]
    fn least_worth(&self, age: u64) -> usize {
        (0..WAYS).min_by_key(|&way| self.get(way).worth(age)).unwrap_or(0)
    }

    /// Threads that race here can lose an entry, which costs only a search.
    #[inline(always)]
    fn set(&self, way: usize, key: u64, packed: Packed) {
        let others = self.checks.load(Relaxed) & !(CHECK_MASK << (way * CHECK_BITS));
        self.entries[way].store(packed.0, Relaxed);
        self.checks.store(others | packed.check(key) << (way * CHECK_BITS), Relaxed);
    }
}

pub struct Table {
    buckets: Vec<Bucket>,
    age: AtomicU8,
    journal: Journal,
}

impl Table {
    /// `None` if the machine does not have the memory.
    pub fn new(mebibytes: usize) -> Option<Self> {
        let count = mebibytes.checked_mul((1 << 20) / size_of::<Bucket>())?.max(1);
        Some(Self {
            buckets: memory::large_vec(count)?,
            age: AtomicU8::new(0),
            journal: Journal::new(JOURNAL_LENGTH.min(count / 8)),
        })
    }

    /// The least there can be, for a search that has not been given its table yet.
    pub fn tiny() -> Self {
        Self { buckets: vec![Bucket::default()], age: AtomicU8::new(0), journal: Journal::new(0) }
    }

    /// A short game touches little of the table, and sweeping it all would take a tenth of the game's time.
    pub fn clear(&mut self) {
        *self.age.get_mut() = 0;
        match self.journal.take() {
            Some(touched) => {
                for index in touched {
                    self.buckets[index] = Bucket::default();
                }
            }
            None => self.buckets.fill_with(Bucket::default),
        }
    }

    /// Makes every entry a search older.
    pub fn begin_search(&self, threads: usize) {
        self.age.fetch_add(1, Relaxed);
        if threads > 1 {
            self.journal.abandon();
        }
    }

    /// The share, in thousandths, that this search has written.
    pub fn fullness(&self) -> u32 {
        let sample = &self.buckets[..self.buckets.len().min(1000)];
        let entries = sample.iter().flat_map(|bucket| (0..WAYS).map(|way| bucket.get(way)));
        let used = entries.filter(|packed| !packed.is_empty() && packed.staleness(self.age()) == 0).count();
        (used * 1000 / (sample.len() * WAYS)) as u32
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    /// The entry's move may be illegal, since keys can collide.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: Ply) -> Option<Entry> {
        self.bucket(key).find(key).map(|(_, packed)| packed.unpack(ply))
    }

    /// Says whether it was stored: a much deeper result of this search stays.
    #[inline]
    pub fn store(&self, key: u64, ply: Ply, mut entry: Entry) -> bool {
        let bucket = self.bucket(key);
        let age = self.age();
        let way = match bucket.find(key) {
            Some((way, old)) => {
                let is_too_shallow = entry.depth + REPLACE_WITHIN <= old.depth() && entry.bound != Some(Bound::Exact);
                if is_too_shallow && old.staleness(age) == 0 {
                    return false;
                }
                entry.mv = entry.mv.or(old.mv());
                way
            }
            None => bucket.least_worth(age),
        };
        self.write(key, way, Packed::new(entry, ply, age));
        true
    }

    pub fn replace_move(&self, key: u64, mv: Move) {
        if let Some((way, old)) = self.bucket(key).find(key) {
            self.write(key, way, old.with_move(mv));
        }
    }

    /// An evaluation alone saves only a little time, so it displaces no entry that is worth more.
    #[inline(always)]
    pub fn store_evaluation(&self, key: u64, evaluation: Option<Score>) {
        let bucket = self.bucket(key);
        let age = self.age();
        let packed = Packed::new(Entry { evaluation, ..Entry::UNSEARCHED }, Ply::ROOT, age);
        let way = bucket.least_worth(age);
        if bucket.find(key).is_none() && bucket.get(way).worth(age) <= packed.worth(age) {
            self.write(key, way, packed);
        }
    }

    #[inline(always)]
    fn write(&self, key: u64, way: usize, packed: Packed) {
        let bucket = self.bucket(key);
        if bucket.checks.load(Relaxed) == 0 {
            self.journal.note(self.index(key));
        }
        bucket.set(way, key, packed);
    }

    #[inline(always)]
    fn age(&self) -> u64 {
        u64::from(self.age.load(Relaxed)) % AGES
    }

    /// The key's high bits choose the bucket; its low bits are the check.
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[self.index(key)]
    }
}

#[test]
fn clearing_forgets_a_few_entries_or_a_great_many() {
    let mut table = Table::new(1).unwrap();
    let entry = Entry {
        mv: None,
        score: Score::DRAW,
        bound: Some(Bound::Exact),
        evaluation: None,
        depth: Depth::ONE,
        was_pv: false,
    };
    for (count, threads) in [(100, 1), (50_000, 1), (100, 2), (100, 1)] {
        table.begin_search(threads);
        let mut random = crate::random::Random::new(count);
        for _ in 0..count {
            table.store(random.next(), Ply::ROOT, entry);
        }
        let is_empty =
            |table: &Table| table.buckets.iter().all(|bucket| (0..WAYS).all(|way| bucket.get(way).is_empty()));
        assert!(!is_empty(&table));
        table.clear();
        assert!(is_empty(&table), "{count}");
    }
}

#[test]
fn an_evaluation_alone_takes_free_room_and_gives_way_to_results() {
    let table = Table::tiny();
    let evaluation = Some(Score::DRAW + 25);
    let result = Entry { bound: Some(Bound::Lower), depth: Depth::ZERO, ..Entry::UNSEARCHED };
    table.store(1, Ply::ROOT, result);
    table.store_evaluation(1, evaluation);
    table.store_evaluation(2, evaluation);
    assert_eq!(table.probe(1, Ply::ROOT), Some(result));
    assert_eq!(table.probe(2, Ply::ROOT), Some(Entry { evaluation, ..Entry::UNSEARCHED }));

    table.store(3, Ply::ROOT, result);
    table.store(4, Ply::ROOT, result);
    table.store_evaluation(5, evaluation);
    assert_eq!([1, 2, 3, 4, 5].map(|key| table.probe(key, Ply::ROOT).is_some()), [true, false, true, true, false]);
}

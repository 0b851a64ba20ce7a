//! The engine: it sorts jobs by curve and by what it knows of their keys, keeps the tables, and
//! cuts the work into pieces for the kernels.

mod arena;
mod building;
mod senders;

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use self::arena::Arena;
use self::building::Generator;
use self::senders::{Round, Route, Senders};
use crate::kernel::{Kernel, Kernels, Verified};
use crate::{Backend, Curve, Error, Job, Outcome, PublicKey, Reconstruction, Workers, library};

/// The most jobs planned together, which bounds the planning's memory.
const BATCH: usize = 1 << 14;
/// The most jobs in a piece of work. Each kind then takes about a millisecond.
const WARM_PIECE: usize = 512;
const COLD_PIECE: usize = 128;
const LIBRARY_PIECE: usize = 4;

/// Verifies signatures, and keeps tables for the keys that it meets often.
pub struct Engine {
    backend: Backend,
    kernels: Kernels,
    arena: Arena,
    senders: Senders,
    generators: [Generator; Kernels::CURVES.len()],
    statistics: Statistics,
}

/// How an engine has done its work so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Signatures verified with their key's table.
    pub warm: u64,
    /// Signatures verified without one.
    pub cold: u64,
    /// Jobs that repeated another of their batch, and shared its verification.
    pub repeats: u64,
    /// Signatures that met an exceptional point and were redone by the complete formula.
    pub redone: u64,
    /// Tables built for senders.
    pub tables_built: u64,
}

/// A job's position in its batch, and its key's slot if it is warm.
type Member = (u32, u32);

/// The jobs of one round, by curve.
#[derive(Default)]
struct Plan {
    warm: [Vec<Member>; Curve::ALL.len()],
    cold: [Vec<Member>; Curve::ALL.len()],
}

struct Piece<'a> {
    curve: Curve,
    warm: bool,
    members: &'a [Member],
    verified: Option<Verified>,
}

impl Engine {
    /// An engine on this back end, or on the fastest that works here, whose tables for senders
    /// take at most `table_memory` bytes.
    pub fn new(backend: Option<Backend>, table_memory: usize) -> Result<Self, Error> {
        let backend = backend.unwrap_or_else(Backend::best);
        Self::with_kernels(backend, backend.kernels()?, table_memory)
    }

    pub(crate) fn with_kernels(
        backend: Backend,
        kernels: Kernels,
        table_memory: usize,
    ) -> Result<Self, Error> {
        let arena = Arena::new(table_memory)?;
        Ok(Self {
            backend,
            kernels,
            senders: Senders::new(arena.slots()),
            arena,
            generators: Default::default(),
            statistics: Statistics::default(),
        })
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// How the engine has done its work so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The outcome of each job. Jobs cost least when given by the thousand.
    pub fn verify(&mut self, jobs: &[Job], workers: &impl Workers) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::Mismatch; jobs.len()];
        for (jobs, outcomes) in jobs.chunks(BATCH).zip(outcomes.chunks_mut(BATCH)) {
            self.verify_batch(jobs, outcomes, workers);
        }
        outcomes
    }

    /// The key that each request stands for. `None` unless its points are on one 256-bit curve
    /// and their sum is finite.
    pub fn reconstruct(
        &self,
        requests: &[Reconstruction],
        workers: &impl Workers,
    ) -> Vec<Option<PublicKey>> {
        let mut keys = vec![None; requests.len()];
        for curve in Kernels::CURVES {
            let kernel = self.kernel(curve);
            let mut members: Vec<_> = requests.iter().zip(&mut keys).collect();
            members.retain(|(request, _)| {
                request.point.curve() == curve && request.issuer.curve() == curve
            });
            let length = piece_length(members.len(), COLD_PIECE, kernel.lanes(), workers);
            workers.for_each(
                &mut members.chunks_mut(length).collect::<Vec<_>>(),
                |members| {
                    let requests: Vec<_> = members.iter().map(|(request, _)| *request).collect();
                    for ((_, place), key) in members.iter_mut().zip(kernel.reconstruct(&requests)) {
                        **place = key;
                    }
                },
            );
        }
        keys
    }

    /// A key can earn its table within a batch: its first few signatures go in one round, and
    /// the rest wait for the next.
    fn verify_batch(&mut self, jobs: &[Job], outcomes: &mut [Outcome], workers: &impl Workers) {
        self.senders.begin(jobs.len());
        let mut waiting: Vec<_> = (0..jobs.len() as u32).collect();
        // A message repeated word for word earns no table, so it is worth verifying only once.
        let (mut originals, mut repeats) = (HashMap::with_capacity(jobs.len()), Vec::new());
        for round in [Round::First, Round::Middle, Round::Last] {
            let mut plan = Plan::default();
            waiting.retain(|&position| {
                let job = &jobs[position as usize];
                let curve = job.key.curve();
                if let Some(slot) = self.senders.table(job.key, position) {
                    plan.warm[curve as usize].push((position, slot));
                    return false;
                }
                let route = match self.kernels.get(curve) {
                    Some(_) => self.senders.route(job.key, position, round),
                    None => Route::Cold,
                };
                match route {
                    Route::Wait => return true,
                    Route::Warm(slot) => plan.warm[curve as usize].push((position, slot)),
                    Route::Cold => match originals.entry(job) {
                        Entry::Occupied(original) => repeats.push((position, *original.get())),
                        Entry::Vacant(place) => {
                            plan.cold[curve as usize].push((*place.insert(position), 0))
                        }
                    },
                }
                false
            });
            plan.warm
                .iter_mut()
                .for_each(|members| group_by_slot(members));
            for (i, curve) in Kernels::CURVES.into_iter().enumerate() {
                self.expect(curve, plan.warm[i].len() + plan.cold[i].len(), workers);
            }
            self.build_granted(workers);
            self.run(&plan, jobs, outcomes, workers);
            if waiting.is_empty() {
                break;
            }
        }
        self.statistics.repeats += repeats.len() as u64;
        for (repeat, original) in repeats {
            outcomes[repeat as usize] = outcomes[original as usize];
        }
    }

    fn run(&mut self, plan: &Plan, jobs: &[Job], outcomes: &mut [Outcome], workers: &impl Workers) {
        let mut pieces = Vec::new();
        for (warm, members) in [(false, &plan.cold), (true, &plan.warm)] {
            for (curve, members) in Curve::ALL.into_iter().zip(members) {
                let (most, lanes) = match self.kernels.get(curve) {
                    Some(kernel) if warm => (WARM_PIECE, kernel.lanes()),
                    Some(kernel) => (COLD_PIECE, kernel.lanes()),
                    None => (LIBRARY_PIECE, 1),
                };
                // Workers wait for the last piece, so between several the pieces are smaller.
                let most = most / workers.count().min(2);
                let chunks = members.chunks(piece_length(members.len(), most, lanes, workers));
                pieces.extend(chunks.map(|members| Piece {
                    curve,
                    warm,
                    members,
                    verified: None,
                }));
            }
        }
        workers.for_each(&mut pieces, |piece| {
            piece.verified = Some(self.compute(piece, jobs))
        });

        for Piece {
            warm,
            members,
            verified,
            ..
        } in pieces
        {
            let verified = verified.expect("every piece has run");
            self.statistics.redone += verified.redone as u64;
            let count = if warm {
                &mut self.statistics.warm
            } else {
                &mut self.statistics.cold
            };
            *count += members.len() as u64;
            for (&(position, _), outcome) in members.iter().zip(verified.outcomes) {
                outcomes[position as usize] = outcome;
                if !warm {
                    let job = &jobs[position as usize];
                    self.senders.note(
                        job.key,
                        position,
                        (outcome == Outcome::Valid).then_some(job.digest),
                    );
                }
            }
        }
    }

    fn compute(&self, piece: &Piece, jobs: &[Job]) -> Verified {
        let members = piece
            .members
            .iter()
            .map(|&(position, slot)| (&jobs[position as usize], slot));
        let Some(kernel) = self.kernels.get(piece.curve) else {
            return Verified {
                outcomes: members.map(|(job, _)| library::verify(job)).collect(),
                redone: 0,
            };
        };
        let tables = self.tables(piece.curve);
        if piece.warm {
            let jobs: Vec<_> = members
                .map(|(job, slot)| (job, Arena::slot(slot)))
                .collect();
            if jobs.len() <= few(kernel.lanes()) {
                kernel.verify_few(tables, &jobs)
            } else {
                kernel.verify_warm(tables, &jobs)
            }
        } else {
            kernel.verify_cold(tables, &members.map(|(job, _)| job).collect::<Vec<_>>())
        }
    }

    fn kernel(&self, curve: Curve) -> &'static dyn Kernel {
        self.kernels.get(curve).expect("a 256-bit curve")
    }
}

/// The most signatures with tables that are faster without affine additions, as measured.
fn few(lanes: usize) -> usize {
    match lanes {
        1 => 2,
        2..=4 => 12,
        _ => 32,
    }
}

/// The length, a multiple of `lanes` and at most `most`, that cuts `count` items into equal
/// pieces, the same number for each worker.
fn piece_length(count: usize, most: usize, lanes: usize, workers: &impl Workers) -> usize {
    let pieces = count
        .div_ceil(most)
        .max(1)
        .next_multiple_of(workers.count());
    count.div_ceil(pieces).max(1).next_multiple_of(lanes)
}

/// Brings each sender's signatures together, so that they find its table in the cache.
fn group_by_slot(members: &mut [Member]) {
    // A counting sort, on as many bits as tell the senders of dense traffic apart.
    const GROUPS: usize = 1024;
    if members.len() <= WARM_PIECE {
        return;
    }
    let group = |(_, slot): &Member| *slot as usize % GROUPS;
    let mut places = [0; GROUPS + 1];
    members
        .iter()
        .for_each(|member| places[group(member) + 1] += 1);
    (1..GROUPS).for_each(|i| places[i] += places[i - 1]);
    let unsorted = members.to_vec();
    for member in unsorted {
        members[places[group(&member)]] = member;
        places[group(&member)] += 1;
    }
}

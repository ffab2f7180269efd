//! The store behind `HashMap`: entries side by side, found through slots that are probed linearly.
use crate::vec::Vec;

#[derive(Clone)]
pub struct Record<K, V> {
    pub hash: u64,
    pub key: K,
    pub value: V,
}

#[derive(Clone)]
pub struct Table<K, V> {
    pub records: Vec<Record<K, V>>,
    /// Positions in `records`. There are none, or a power of two of which at least half are `VACANT`.
    slots: Vec<usize>,
}

const VACANT: usize = usize::MAX;
const FEWEST_SLOTS: usize = 8;

impl<K, V> Table<K, V> {
    pub const fn new() -> Self {
        Self { records: Vec::new(), slots: Vec::new() }
    }

    pub fn capacity(&self) -> usize {
        self.records.capacity().min(self.slots.len() / 2)
    }

    pub fn reserve(&mut self, more: usize) {
        self.records.reserve(more);
        let wanted = 2 * (self.records.len() + more);
        if wanted > self.slots.len() {
            self.index(wanted.next_power_of_two().max(FEWEST_SLOTS));
        }
    }

    /// Finds the records their slots anew, after some were removed from `records` directly.
    pub fn reindex(&mut self) {
        self.index(self.slots.len());
    }

    pub fn vacate_slots(&mut self) {
        self.slots.clear();
    }

    fn index(&mut self, slot_count: usize) {
        self.slots.clear();
        self.slots.resize(slot_count, VACANT);
        for position in 0..self.records.len() {
            self.link(position);
        }
    }

    fn link(&mut self, position: usize) {
        let slot = self.probe(self.records[position].hash, |_| false);
        self.slots[slot] = position;
    }

    /// Multiplying spreads a weak hash, such as an integer itself, into the high bits.
    fn home(&self, hash: u64) -> usize {
        (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    /// The first slot for this hash that is vacant or holds a wanted position.
    fn probe(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> usize {
        let mut slot = self.home(hash);
        while self.slots[slot] != VACANT && !is_wanted(self.slots[slot]) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    pub fn find(&self, hash: u64, is_key: impl Fn(&K) -> bool) -> Option<usize> {
        if self.records.is_empty() {
            return None;
        }
        let slot =
            self.probe(hash, |position| self.records[position].hash == hash && is_key(&self.records[position].key));
        Some(self.slots[slot]).filter(|&position| position != VACANT)
    }

    /// Adds a key that is not there, and gives its position.
    pub fn add(&mut self, record: Record<K, V>) -> usize {
        self.reserve(1);
        let position = self.records.len();
        self.records.push(record);
        self.link(position);
        position
    }

    fn slot_of(&self, position: usize) -> usize {
        self.probe(self.records[position].hash, |other| other == position)
    }

    /// The last record takes the removed one's position.
    pub fn remove(&mut self, position: usize) -> Record<K, V> {
        self.unlink(self.slot_of(position));
        let last = self.records.len() - 1;
        if position != last {
            let slot = self.slot_of(last);
            self.slots[slot] = position;
        }
        self.records.swap_remove(position)
    }

    /// Moves later slots back into the gap, so that no probe stops short at it.
    fn unlink(&mut self, mut gap: usize) {
        let mask = self.slots.len() - 1;
        let mut slot = (gap + 1) & mask;
        while self.slots[slot] != VACANT {
            let from_home = slot.wrapping_sub(self.home(self.records[self.slots[slot]].hash)) & mask;
            if from_home >= slot.wrapping_sub(gap) & mask {
                self.slots[gap] = self.slots[slot];
                gap = slot;
            }
            slot = (slot + 1) & mask;
        }
        self.slots[gap] = VACANT;
    }
}

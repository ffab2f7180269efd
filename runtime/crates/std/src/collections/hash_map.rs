//! A hash map, its entries and its iterators.
use super::table::{Record, Table};
use crate::borrow::Borrow;
use crate::hash::{BuildHasher, Hash};
pub use crate::hash::{DefaultHasher, RandomState};
use crate::{fmt, mem, ops, slice, vec};

#[derive(Clone)]
pub struct HashMap<K, V, S = RandomState> {
    table: Table<K, V>,
    hasher: S,
}

impl<K, V> HashMap<K, V> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self::with_capacity_and_hasher(capacity, RandomState)
    }
}

impl<K, V, S> HashMap<K, V, S> {
    pub const fn with_hasher(hasher: S) -> Self {
        Self { table: Table::new(), hasher }
    }

    pub fn with_capacity_and_hasher(capacity: usize, hasher: S) -> Self {
        let mut map = Self::with_hasher(hasher);
        map.reserve(capacity);
        map
    }

    pub fn hasher(&self) -> &S {
        &self.hasher
    }

    pub fn capacity(&self) -> usize {
        self.table.capacity()
    }

    pub fn reserve(&mut self, additional: usize) {
        self.table.reserve(additional);
    }

    pub fn shrink_to_fit(&mut self) {
        self.table.records.shrink_to_fit();
    }

    pub fn len(&self) -> usize {
        self.table.records.len()
    }

    pub fn is_empty(&self) -> bool {
        self.table.records.is_empty()
    }

    pub fn clear(&mut self) {
        self.drain();
    }

    pub fn drain(&mut self) -> Drain<'_, K, V> {
        self.table.vacate_slots();
        Drain(self.table.records.drain(..))
    }

    pub fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, mut keeps: F) {
        self.table.records.retain_mut(|record| keeps(&record.key, &mut record.value));
        self.table.reindex();
    }

    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter(self.table.records.iter())
    }

    pub fn iter_mut(&mut self) -> IterMut<'_, K, V> {
        IterMut(self.table.records.iter_mut())
    }

    pub fn keys(&self) -> Keys<'_, K, V> {
        Keys(self.iter())
    }

    pub fn values(&self) -> Values<'_, K, V> {
        Values(self.iter())
    }

    pub fn values_mut(&mut self) -> ValuesMut<'_, K, V> {
        ValuesMut(self.iter_mut())
    }

    pub fn into_keys(self) -> IntoKeys<K, V> {
        IntoKeys(self.into_iter())
    }

    pub fn into_values(self) -> IntoValues<K, V> {
        IntoValues(self.into_iter())
    }
}

/// Methods that look a key up and go on with its position.
macro_rules! lookups {
    ($($name:ident($map:ident: $receiver:ty, $position:ident) -> $result:ty = $found:expr;)*) => {$(
        pub fn $name<Q: Hash + Eq + ?Sized>(self: $receiver, key: &Q) -> Option<$result>
        where
            K: Borrow<Q>,
        {
            let $position = self.table.find(self.hasher.hash_one(key), |other| other.borrow() == key)?;
            let $map = self;
            Some($found)
        }
    )*};
}

impl<K: Eq + Hash, V, S: BuildHasher> HashMap<K, V, S> {
    lookups! {
        get(map: &Self, at) -> &V = &map.table.records[at].value;
        get_mut(map: &mut Self, at) -> &mut V = &mut map.table.records[at].value;
        get_key_value(map: &Self, at) -> (&K, &V) = (&map.table.records[at].key, &map.table.records[at].value);
        remove(map: &mut Self, at) -> V = map.table.remove(at).value;
        remove_entry(map: &mut Self, at) -> (K, V) = OccupiedEntry { table: &mut map.table, position: at }.remove_entry();
    }

    pub fn contains_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.get(key).is_some()
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        let (hash, table) = (self.hasher.hash_one(&key), &mut self.table);
        match table.find(hash, |other| *other == key) {
            Some(position) => Entry::Occupied(OccupiedEntry { table, position }),
            None => Entry::Vacant(VacantEntry { table, hash, key }),
        }
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.entry(key) {
            Entry::Occupied(mut entry) => Some(entry.insert(value)),
            Entry::Vacant(entry) => {
                entry.insert(value);
                None
            }
        }
    }
}

pub enum Entry<'a, K, V> {
    Occupied(OccupiedEntry<'a, K, V>),
    Vacant(VacantEntry<'a, K, V>),
}

impl<'a, K, V> Entry<'a, K, V> {
    pub fn key(&self) -> &K {
        match self {
            Self::Occupied(entry) => entry.key(),
            Self::Vacant(entry) => entry.key(),
        }
    }

    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with_key(|_| value)
    }

    pub fn or_insert_with<F: FnOnce() -> V>(self, make: F) -> &'a mut V {
        self.or_insert_with_key(|_| make())
    }

    pub fn or_insert_with_key<F: FnOnce(&K) -> V>(self, make: F) -> &'a mut V {
        match self {
            Self::Occupied(entry) => entry.into_mut(),
            Self::Vacant(entry) => {
                let value = make(&entry.key);
                entry.insert(value)
            }
        }
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }

    pub fn and_modify<F: FnOnce(&mut V)>(mut self, change: F) -> Self {
        if let Self::Occupied(entry) = &mut self {
            change(entry.get_mut());
        }
        self
    }
}

pub struct OccupiedEntry<'a, K, V> {
    table: &'a mut Table<K, V>,
    position: usize,
}

impl<'a, K, V> OccupiedEntry<'a, K, V> {
    pub fn key(&self) -> &K {
        &self.table.records[self.position].key
    }

    pub fn get(&self) -> &V {
        &self.table.records[self.position].value
    }

    pub fn get_mut(&mut self) -> &mut V {
        &mut self.table.records[self.position].value
    }

    pub fn into_mut(self) -> &'a mut V {
        &mut self.table.records[self.position].value
    }

    pub fn insert(&mut self, value: V) -> V {
        mem::replace(self.get_mut(), value)
    }

    pub fn remove(self) -> V {
        self.remove_entry().1
    }

    pub fn remove_entry(self) -> (K, V) {
        let record = self.table.remove(self.position);
        (record.key, record.value)
    }
}

pub struct VacantEntry<'a, K, V> {
    table: &'a mut Table<K, V>,
    hash: u64,
    key: K,
}

impl<'a, K, V> VacantEntry<'a, K, V> {
    pub fn key(&self) -> &K {
        &self.key
    }

    pub fn into_key(self) -> K {
        self.key
    }

    pub fn insert(self, value: V) -> &'a mut V {
        let position = self.table.add(Record { hash: self.hash, key: self.key, value });
        &mut self.table.records[position].value
    }
}

super::iterators! {
    Iter['a, K, V] Clone: slice::Iter<'a, Record<K, V>> => (&'a K, &'a V), |record| (&record.key, &record.value);
    IterMut['a, K, V]: slice::IterMut<'a, Record<K, V>> => (&'a K, &'a mut V), |record| (&record.key, &mut record.value);
    IntoIter[K, V]: vec::IntoIter<Record<K, V>> => (K, V), |record| (record.key, record.value);
    Drain['a, K, V]: vec::Drain<'a, Record<K, V>> => (K, V), |record| (record.key, record.value);
    Keys['a, K, V] Clone: Iter<'a, K, V> => &'a K, |(key, _)| key;
    Values['a, K, V] Clone: Iter<'a, K, V> => &'a V, |(_, value)| value;
    ValuesMut['a, K, V]: IterMut<'a, K, V> => &'a mut V, |(_, value)| value;
    IntoKeys[K, V]: IntoIter<K, V> => K, |(key, _)| key;
    IntoValues[K, V]: IntoIter<K, V> => V, |(_, value)| value;
}

impl<K, V, S> IntoIterator for HashMap<K, V, S> {
    type Item = (K, V);
    type IntoIter = IntoIter<K, V>;

    fn into_iter(self) -> IntoIter<K, V> {
        IntoIter(self.table.records.into_iter())
    }
}

impl<'a, K, V, S> IntoIterator for &'a HashMap<K, V, S> {
    type Item = (&'a K, &'a V);
    type IntoIter = Iter<'a, K, V>;

    fn into_iter(self) -> Iter<'a, K, V> {
        self.iter()
    }
}

impl<'a, K, V, S> IntoIterator for &'a mut HashMap<K, V, S> {
    type Item = (&'a K, &'a mut V);
    type IntoIter = IterMut<'a, K, V>;

    fn into_iter(self) -> IterMut<'a, K, V> {
        self.iter_mut()
    }
}

impl<K, V, S: Default> Default for HashMap<K, V, S> {
    fn default() -> Self {
        Self::with_hasher(S::default())
    }
}

impl<K: fmt::Debug, V: fmt::Debug, S> fmt::Debug for HashMap<K, V, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self).finish()
    }
}

impl<K: Eq + Hash, V: PartialEq, S: BuildHasher> PartialEq for HashMap<K, V, S> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: Eq + Hash, V: Eq, S: BuildHasher> Eq for HashMap<K, V, S> {}

impl<K: Eq + Hash + Borrow<Q>, Q: Eq + Hash + ?Sized, V, S: BuildHasher> ops::Index<&Q> for HashMap<K, V, S> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("no entry found for key")
    }
}

impl<K: Eq + Hash, V, S: BuildHasher> Extend<(K, V)> for HashMap<K, V, S> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        for (key, value) in pairs {
            self.insert(key, value);
        }
    }
}

impl<'a, K: Eq + Hash + Copy, V: Copy, S: BuildHasher> Extend<(&'a K, &'a V)> for HashMap<K, V, S> {
    fn extend<I: IntoIterator<Item = (&'a K, &'a V)>>(&mut self, pairs: I) {
        self.extend(pairs.into_iter().map(|(key, value)| (*key, *value)));
    }
}

impl<K: Eq + Hash, V, S: BuildHasher + Default> FromIterator<(K, V)> for HashMap<K, V, S> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut map = Self::default();
        map.extend(pairs);
        map
    }
}

impl<K: Eq + Hash, V, const N: usize> From<[(K, V); N]> for HashMap<K, V> {
    fn from(pairs: [(K, V); N]) -> Self {
        Self::from_iter(pairs)
    }
}

//! A hash set and its iterators.
use super::hash_map::{self, HashMap};
use crate::borrow::Borrow;
use crate::hash::{BuildHasher, Hash, RandomState};
use crate::{fmt, ops};

#[derive(Clone)]
pub struct HashSet<T, S = RandomState>(HashMap<T, (), S>);

impl<T> HashSet<T> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self(HashMap::with_capacity(capacity))
    }
}

impl<T, S> HashSet<T, S> {
    pub const fn with_hasher(hasher: S) -> Self {
        Self(HashMap::with_hasher(hasher))
    }

    pub fn with_capacity_and_hasher(capacity: usize, hasher: S) -> Self {
        Self(HashMap::with_capacity_and_hasher(capacity, hasher))
    }

    pub fn hasher(&self) -> &S {
        self.0.hasher()
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    pub fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn drain(&mut self) -> Drain<'_, T> {
        Drain(self.0.drain())
    }

    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut keeps: F) {
        self.0.retain(|value, ()| keeps(value));
    }

    pub fn iter(&self) -> Iter<'_, T> {
        Iter(self.0.iter())
    }
}

macro_rules! lookups {
    ($($name:ident($receiver:ty) -> $result:ty = $lookup:ident $then:expr;)*) => {$(
        pub fn $name<Q: Hash + Eq + ?Sized>(self: $receiver, value: &Q) -> $result
        where
            T: Borrow<Q>,
        {
            $then(self.0.$lookup(value).map(|(found, _)| found))
        }
    )*};
}

impl<T: Eq + Hash, S: BuildHasher> HashSet<T, S> {
    lookups! {
        get(&Self) -> Option<&T> = get_key_value core::convert::identity;
        contains(&Self) -> bool = get_key_value |found: Option<_>| found.is_some();
        take(&mut Self) -> Option<T> = remove_entry core::convert::identity;
        remove(&mut Self) -> bool = remove_entry |found: Option<_>| found.is_some();
    }

    pub fn insert(&mut self, value: T) -> bool {
        self.0.insert(value, ()).is_none()
    }

    pub fn replace(&mut self, value: T) -> Option<T> {
        let old = self.take(&value);
        self.insert(value);
        old
    }

    pub fn difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        self.iter().filter(|value| !other.contains(value))
    }

    pub fn intersection<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        self.iter().filter(|value| other.contains(value))
    }

    pub fn symmetric_difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        self.difference(other).chain(other.difference(self))
    }

    pub fn union<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        self.iter().chain(other.difference(self))
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.intersection(other).next().is_none()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.difference(other).next().is_none()
    }

    pub fn is_superset(&self, other: &Self) -> bool {
        other.is_subset(self)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $values:ident,)*) => {$(
        impl<T: Eq + Hash + Clone, S: BuildHasher + Default> ops::$operator for &HashSet<T, S> {
            type Output = HashSet<T, S>;

            fn $method(self, other: Self) -> HashSet<T, S> {
                self.$values(other).cloned().collect()
            }
        }
    )*};
}
operators!(BitAnd bitand intersection, BitOr bitor union, BitXor bitxor symmetric_difference, Sub sub difference,);

super::iterators! {
    Iter['a, T] Clone: hash_map::Iter<'a, T, ()> => &'a T, |(value, ())| value;
    IntoIter[T]: hash_map::IntoIter<T, ()> => T, |(value, ())| value;
    Drain['a, T]: hash_map::Drain<'a, T, ()> => T, |(value, ())| value;
}

impl<T, S> IntoIterator for HashSet<T, S> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(self) -> IntoIter<T> {
        IntoIter(self.0.into_iter())
    }
}

impl<'a, T, S> IntoIterator for &'a HashSet<T, S> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<T, S: Default> Default for HashSet<T, S> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: fmt::Debug, S> fmt::Debug for HashSet<T, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self).finish()
    }
}

impl<T: Eq + Hash, S: BuildHasher> PartialEq for HashSet<T, S> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Eq + Hash, S: BuildHasher> Eq for HashSet<T, S> {}

impl<T: Eq + Hash, S: BuildHasher> Extend<T> for HashSet<T, S> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, values: I) {
        self.0.extend(values.into_iter().map(|value| (value, ())));
    }
}

impl<'a, T: Eq + Hash + Copy, S: BuildHasher> Extend<&'a T> for HashSet<T, S> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, values: I) {
        self.extend(values.into_iter().copied());
    }
}

impl<T: Eq + Hash, S: BuildHasher + Default> FromIterator<T> for HashSet<T, S> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().map(|value| (value, ())).collect())
    }
}

impl<T: Eq + Hash, const N: usize> From<[T; N]> for HashSet<T> {
    fn from(values: [T; N]) -> Self {
        Self::from_iter(values)
    }
}

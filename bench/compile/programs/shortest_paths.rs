//! Dijkstra's algorithm with a binary heap, on a random grid.
const SIDE: usize = 12;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Entry {
    distance: u32,
    cell: usize,
}

struct Heap<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy + PartialOrd, const N: usize> Heap<T, N> {
    fn push(&mut self, item: T) {
        let mut at = self.len;
        self.items[at] = item;
        self.len += 1;
        while at > 0 && self.items[at] < self.items[(at - 1) / 2] {
            self.items.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.items.swap(0, self.len);
        let mut at = 0;
        loop {
            let children = (2 * at + 1..self.len).take(2);
            let least = children.fold(at, |least, i| if self.items[i] < self.items[least] { i } else { least });
            if least == at {
                return Some(self.items[self.len]);
            }
            self.items.swap(at, least);
            at = least;
        }
    }
}

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / SIDE, cell % SIDE);
    [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().filter_map(move |(down, right)| {
        let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (row < SIDE && column < SIDE).then_some(row * SIDE + column)
    })
}

pub fn run(mut seed: u64) -> u64 {
    let costs: [u32; SIDE * SIDE] = core::array::from_fn(|_| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        (seed >> 60) as u32 + 1
    });
    let mut distances = [None; SIDE * SIDE];
    let mut heap = Heap { items: [Entry::default(); 4 * SIDE * SIDE], len: 1 };
    while let Some(Entry { distance, cell }) = heap.pop() {
        if distances[cell].is_none() {
            distances[cell] = Some(distance);
            neighbours(cell).for_each(|next| heap.push(Entry { distance: distance + costs[next], cell: next }));
        }
    }
    distances.iter().flatten().map(|&distance| u64::from(distance)).sum()
}

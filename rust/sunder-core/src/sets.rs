//! Union-find.

#[derive(Clone, Debug, Default)]
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// Adds sets of one member each, and returns the first.
    #[inline]
    pub fn add_many(&mut self, count: usize) -> u32 {
        let first = self.parents.len() as u32;
        self.parents.extend(first..first + count as u32);
        first
    }

    /// A set's lowest member.
    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            if parent == member {
                return member;
            }
            self.parents[member as usize] = self.parents[parent as usize];
            member = self.parents[member as usize];
        }
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.join_roots(a, b);
    }

    /// `join`, for two results of `find`. Returns the lowest member of the whole.
    #[inline]
    pub fn join_roots(&mut self, a: u32, b: u32) -> u32 {
        self.parents[a.max(b) as usize] = a.min(b);
        a.min(b)
    }

    /// For each member the number of its set, counted up from zero; and how many sets there are.
    pub fn labels(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        // A parent is never after its child, so it already holds its label.
        for member in 0..self.parents.len() {
            let parent = self.parents[member] as usize;
            self.parents[member] = if parent == member { count } else { self.parents[parent] };
            count += u32::from(parent == member);
        }
        (self.parents, count as usize)
    }
}

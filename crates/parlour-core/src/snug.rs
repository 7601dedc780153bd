//! For lists that every character has. Doubling, and never shrinking, would leave half of a city's memory empty.

pub(crate) fn insert_snugly<T>(list: &mut Vec<T>, at: usize, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(2 + list.len() / 16);
    }
    list.insert(at, item);
}

pub(crate) fn trim<T>(list: &mut Vec<T>) {
    if list.capacity() > 4 + list.len() * 9 / 8 {
        list.shrink_to(2 + list.len() * 17 / 16);
    }
}

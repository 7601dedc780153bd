//! A long list that stays encoded until it is gone through. As plain data, a city's would be ten times the size.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::ser::{Error, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::restore::{Checked, damage};

const UNREADABLE: &str = "one of its lists cannot be read";

/// In a save it is its length in bytes, and then each item. As JSON it is an ordinary list.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct List<T> {
    bytes: Vec<u8>,
    item: PhantomData<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { bytes: Vec::new(), item: PhantomData }
    }
}

impl<T: Serialize> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        // Writing plain data to a vector cannot fail.
        let bytes =
            items.into_iter().fold(Vec::new(), |bytes, item| postcard::to_extend(&item, bytes).unwrap_or_default());
        Self { bytes, item: PhantomData }
    }
}

impl<T: DeserializeOwned> List<T> {
    /// It ends after an item that cannot be read.
    pub fn iter(&self) -> impl Iterator<Item = Checked<T>> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || {
            let taken = (!rest.is_empty()).then(|| postcard::take_from_bytes(std::mem::take(&mut rest)))?;
            Some(taken.map_err(|_| damage(UNREADABLE)).map(|(item, after)| {
                rest = after;
                item
            }))
        })
    }
}

impl<T: Serialize + DeserializeOwned> List<T> {
    pub fn revise(&mut self, mut revise: impl FnMut(&mut T)) -> Checked<()> {
        let revised = self.iter().map(|item| {
            let mut item = item?;
            revise(&mut item);
            Ok(item)
        });
        *self = revised.collect::<Checked<_>>()?;
        Ok(())
    }
}

impl<T: Serialize + DeserializeOwned> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_bytes(&self.bytes);
        }
        let mut list = serializer.serialize_seq(None)?;
        self.iter().try_for_each(|item| list.serialize_element(&item.map_err(|_| S::Error::custom(UNREADABLE))?))?;
        list.end()
    }
}

impl<'de, T> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self { bytes: bytes.to_vec(), item: PhantomData })
    }
}

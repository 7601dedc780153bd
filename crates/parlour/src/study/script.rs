//! A script for voice actors, from playing a world.

use std::collections::BTreeMap;

use parlour_model::stable_hash;

use super::table::csv;
use crate::{Bundle, Error, Options, World};

/// Every line that is spoken in `runs` games of `steps` steps, from the seed of the options on, as CSV.
///
/// The rows are in order of their speakers. A row's `id` comes from its speaker, its line's id and its words alone.
#[doc(hidden)]
pub fn voice_script(bundle: &Bundle, options: &Options, runs: u32, steps: u64) -> Result<Vec<u8>, Error> {
    let mut takes = BTreeMap::new();
    for run in 0..runs {
        let mut world = World::load(bundle, &options.clone().seed(options.seed.wrapping_add(run.into())))?;
        for _ in 0..steps {
            for event in world.step()? {
                for line in event.lines {
                    let Some(speaker) = line.speaker else { continue };
                    let notes = || (line.tags.join(" "), event.text.clone(), 0_u64);
                    takes.entry((speaker, line.id, line.text)).or_insert_with(notes).2 += 1;
                }
            }
        }
    }
    let mut rows = vec![["id", "speaker", "words", "tags", "scene", "times"].map(str::to_owned).to_vec()];
    for ((speaker, line, words), (tags, scene, times)) in takes {
        let id = format!("{speaker}/{line}/{:016x}", stable_hash(&words));
        rows.push(vec![id, speaker, words, tags, scene, times.to_string()]);
    }
    Ok(csv(rows.into_iter()))
}

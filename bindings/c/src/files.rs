use std::ffi::c_char;

use parlour::Bundle;

use crate::border::{Outcome, ParlourStatus, call, given_mut, list, place, text};
use crate::world::Lent;

/// A world's source.
#[derive(Default)]
pub struct ParlourFiles(pub(crate) Bundle, Lent);

unsafe fn add(files: *mut ParlourFiles, more: impl FnOnce() -> Outcome<Bundle>) -> ParlourStatus {
    call(|| {
        let (files, more) = (unsafe { given_mut(files, "files") }?, more()?);
        files.0 = more.files().fold(std::mem::take(&mut files.0), |all, (name, bytes)| all.with(name, bytes));
        Ok(())
    })
}

/// No files yet. Free it with `parlour_files_free`, which may be as soon as a world is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn parlour_files_new() -> *mut ParlourFiles {
    Box::into_raw(Box::default())
}

/// Adds a copy of one file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_files_add(
    files: *mut ParlourFiles,
    name: *const c_char,
    contents: *const u8,
    length: usize,
) -> ParlourStatus {
    unsafe { add(files, || Ok(Bundle::new().with(text(name, "name")?, list(contents, length, "contents")?))) }
}

/// Adds the files of a sample, such as `village`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_files_add_sample(files: *mut ParlourFiles, name: *const c_char) -> ParlourStatus {
    unsafe { add(files, || Ok(parlour_host::sample(text(name, "name")?)?)) }
}

/// Adds the world in a folder on disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_files_add_folder(files: *mut ParlourFiles, path: *const c_char) -> ParlourStatus {
    unsafe { add(files, || Ok(parlour_host::folder(text(path, "path")?.as_ref())?)) }
}

/// The name and the contents of one file, counted from 0, for an editor's importer. Past the last, `name` is null.
///
/// They last until the next call on these files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_files_get(
    files: *mut ParlourFiles,
    index: usize,
    name: *mut *const c_char,
    contents: *mut *const u8,
    length: *mut usize,
) -> ParlourStatus {
    call(|| unsafe {
        let ParlourFiles(bundle, lent) = given_mut(files, "files")?;
        *lent = Lent::default();
        let file = bundle.files().nth(index);
        let bytes = file.map_or(&[][..], |(_, bytes)| bytes);
        *place(name, "name")? = lent.optional_text(file.map(|(name, _)| name));
        (*place(contents, "contents")?, *place(length, "length")?) = (bytes.as_ptr(), bytes.len());
        Ok(())
    })
}

/// Every problem that `parlour check` would find, as a JSON list. It lasts until the next call on these files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_files_check(files: *mut ParlourFiles, json: *mut *const c_char) -> ParlourStatus {
    call(|| unsafe {
        let ParlourFiles(bundle, lent) = given_mut(files, "files")?;
        *lent = Lent::default();
        *place(json, "json")? = lent.text(&parlour_host::problems(bundle).to_string());
        Ok(())
    })
}

/// Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_files_free(files: *mut ParlourFiles) {
    if !files.is_null() {
        drop(unsafe { Box::from_raw(files) });
    }
}

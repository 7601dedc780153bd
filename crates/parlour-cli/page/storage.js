// Keeps one game for each title. The title outlasts a new edition of the page, and sets it apart from others on the same site.
/** @import { Saved } from "./types" */

/** @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<T>} work @returns {Promise<T>} */
function inStore(mode, work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("parlour");
    opening.onupgradeneeded = () => opening.result.createObjectStore("games");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("games", mode);
      const request = work(transaction.objectStore("games"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** Of the save that this tab last read or wrote. @type {number | undefined} */
let stamp;

/** @returns {Promise<Saved | undefined>} */
export async function recall() {
  const saved = await inStore("readonly", (store) => store.get(document.title)).catch(() => undefined);
  stamp = saved?.stamp;
  return saved;
}

/** Gives the phrase that says why it was not kept, if it was not. @param {Saved} saved @param {boolean} [isNew] It replaces any other game. */
export async function keep(saved, isNew) {
  const next = Math.random();
  let isOvertaken = false;
  try {
    await inStore("readwrite", (store) => {
      const last = store.get(document.title);
      last.onsuccess = () => {
        isOvertaken = !isNew && last.result !== undefined && last.result.stamp !== stamp;
        if (!isOvertaken) store.put({ ...saved, stamp: next }, document.title);
      };
      return last;
    });
  } catch {
    return "page.unsaved";
  }
  if (isOvertaken) return "page.overtaken";
  stamp = next;
  return null;
}

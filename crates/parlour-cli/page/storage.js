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

/** @returns {Promise<Saved | undefined>} */
export const recall = () => inStore("readonly", (store) => store.get(document.title)).catch(() => undefined);

/** Says whether the browser took it. @param {Saved} saved */
export const keep = (saved) => inStore("readwrite", (store) => store.put(saved, document.title)).then(() => true, () => false);

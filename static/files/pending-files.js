// Files that were chosen before their session exists. They are kept in memory across client-side navigation.

/** @type {Set<File>} */
export const pendingFiles = new Set();

/** Return the pending files, and clear them. */
export function takePendingFiles() {
  const files = [...pendingFiles];
  pendingFiles.clear();
  return files;
}

// Text matching for filter boxes, with the same folding as app/core/text_search.py.

/** @type {Record<string, string>} */
const REPLACEMENTS = { ø: "o", ł: "l", đ: "d", ς: "σ", _: " ", "’": "'" };

/**
 * Removes differences of case, diacritics and Unicode form. The pass through upper case folds ß and ı.
 * @param {string} text
 */
export function foldText(text) {
  const caseless = text.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  const unaccented = caseless.replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  return unaccented.replace(/[øłđς_’]/g, (character) => REPLACEMENTS[character]);
}

/** The numbers that the bitstream format fixes, for its reader and its writer. */

// The encodings of an abbreviation's fields. The format has a bit for a literal, and no number.
export const LITERAL = 0;
export const FIXED = 1;
export const VARIABLE = 2;
export const ARRAY = 3;
export const CHAR6 = 4;
export const BLOB = 5;

// Abbreviation ids.
export const END_BLOCK = 0;
export const ENTER_BLOCK = 1;
export const DEFINE_ABBREVIATION = 2;
export const UNABBREVIATED_RECORD = 3;
export const FIRST_ABBREVIATION = 4;

// The block that defines abbreviations for others, and its record that says for which.
export const BLOCK_INFO = 0;
export const SET_BLOCK_ID = 1;

export const CHAR6_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

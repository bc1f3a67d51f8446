//! Splitting text into the words that are indexed. Queries go through the same steps, so the two always agree.
//!
//! SQLite's own tokenizers take a whole run of Chinese for one word, or cannot find anything shorter than three letters.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Between two texts, so that no phrase runs from one into the next.
pub const BREAK: &str = " ¶";
/// The signs in `C++` and `C#`, as words. They are the full-width forms, since the index takes ASCII's for spaces.
const PLUSES: &str = " ＋";
const SHARP: &str = " ＃";

/// All that a text can be found by.
pub fn of(text: &str) -> String {
    spellings(text).join(BREAK)
}

/// The text with `userSettings` and `don't` as one word each and, if it has any such, again with them as two.
///
/// Each word has a space before it, so that `" word "` and `" wor"` can be looked for as plain text.
pub fn spellings(text: &str) -> Vec<String> {
    let plain: Vec<char> = text.nfkd().filter(|char| !is_optional_mark(*char)).collect();
    let mut spellings = vec![split(plain.iter().copied())];
    if (0..plain.len()).any(|place| is_seam(&plain, place)) {
        let parted = |place| is_seam(&plain, place).then_some(' ').into_iter().chain([plain[place]]);
        spellings.push(split((0..plain.len()).flat_map(parted)));
    }
    spellings.dedup();
    spellings
}

/// Whether a new part of a word starts at `place`.
fn is_seam(text: &[char], place: usize) -> bool {
    let Some(before) = place.checked_sub(1).map(|before| text[before]) else { return false };
    let is_small = |ahead: usize| text.get(place + ahead).is_some_and(|char| char.is_lowercase());
    if text[place].is_uppercase() {
        // Two small letters, so that HTTPServer has parts and URLs has none.
        before.is_lowercase() || before.is_numeric() || before.is_uppercase() && is_small(1) && is_small(2)
    } else {
        is_apostrophe(text[place])
    }
}

fn split(text: impl Iterator<Item = char>) -> String {
    let mut folded = text.filter(|char| !is_apostrophe(*char)).flat_map(char::to_lowercase).nfc().peekable();
    let (mut words, mut is_in_word, mut is_in_number) = (String::new(), false, false);
    while let Some(char) = folded.next() {
        let is_letter = (char.is_alphanumeric() || is_combining_mark(char)) && !stands_alone(char);
        // A unit is a word of its own, so that 500ms is 500 ms.
        let starts_word = !is_in_word || is_in_number && !char.is_numeric();
        if stands_alone(char) || is_letter && starts_word {
            words.push(' ');
        }
        match char {
            'ß' => words.push_str("ss"),
            'æ' => words.push_str("ae"),
            'œ' => words.push_str("oe"),
            'ø' => words.push('o'),
            'ł' => words.push('l'),
            'đ' => words.push('d'),
            'ς' => words.push('σ'),
            'ı' => words.push('i'),
            '+' if is_in_word && folded.peek() == Some(&'+') => words.push_str(PLUSES),
            // After a longer word it leads a number or an anchor.
            '#' if is_in_word && !is_in_number && words.chars().nth_back(1) == Some(' ') => words.push_str(SHARP),
            _ if is_letter || stands_alone(char) => words.push(char),
            _ => {}
        }
        is_in_number = char.is_numeric() && (is_in_number || !is_in_word);
        is_in_word = is_letter;
    }
    words
}

fn is_apostrophe(char: char) -> bool {
    matches!(char, '\'' | '’' | 'ʼ')
}

/// Accents, and the vowel points of Hebrew and Arabic, which people leave out as they type. Also invisible joiners.
fn is_optional_mark(char: char) -> bool {
    matches!(char, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{640}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
        || matches!(char, '\u{591}'..='\u{6ff}') && is_combining_mark(char)
}

/// In a script that does not space its words, each character is a word, and a query is a phrase. An emoji is one too.
fn stands_alone(char: char) -> bool {
    let is_unspaced = matches!(
        char,
        '\u{e00}'..='\u{fff}' // Thai, Lao and Tibetan
        | '\u{1000}'..='\u{109f}' // Burmese
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3005}'..='\u{9fff}' // Kana and Han
        | '\u{ac00}'..='\u{d7af}' // Hangul, whose particles join the word
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{3ffff}' // Rarer Han
    );
    is_unspaced && (char.is_alphanumeric() || is_combining_mark(char))
        || matches!(char, '\u{231a}'..='\u{23ff}' | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}

#[cfg(test)]
mod tests {
    use super::of;

    #[test]
    fn case_accents_width_and_punctuation_make_no_difference() {
        for (text, words) in [
            ("Retry_count: 3×, (Größe)!", " retry count 3 grosse"),
            ("Cafe\u{301} CAFÉ ｃａｆｅ", " cafe cafe cafe"),
            ("İstanbul ΟΔΟΣ οδός Ёлка", " istanbul οδοσ οδοσ елка"),
            ("用Redis缓存。", " 用 redis 缓 存"),
            ("ﾃﾞｰﾀ 한국어", " デ ー タ 한 국 어"),
            ("كَتَبَ हिन्दी", " كتب हिन्दी"),
            ("ship🚀 ❤️", " ship 🚀 ❤"),
            ("\"*^§¶\0", ""),
        ] {
            assert_eq!(of(text), words);
        }
    }

    #[test]
    fn a_word_with_parts_is_there_whole_and_in_parts() {
        for (text, words) in [
            ("getUserID", " getuserid ¶ get user id"),
            ("HTTPServer utf8Décode", " httpserver utf8decode ¶ http server utf8 decode"),
            ("Don’t l'été", " dont lete ¶ don t l ete"),
            ("URLs in 'quotes'", " urls in quotes"),
            ("C++17, C#, a+b, issue#4", " c ＋ 17 c ＃ a b issue 4"),
        ] {
            assert_eq!(of(text), words);
        }
    }
}

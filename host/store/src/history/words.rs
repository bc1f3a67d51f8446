//! Splitting text into the words that are indexed. Queries go through the same steps, so the two always agree.
//!
//! SQLite's own tokenizers take a whole run of Chinese for one word, or cannot find anything shorter than three letters.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Each word with a space before it, so that `" word "` and `" wor"` can be looked for as plain text.
pub fn split(text: &str) -> String {
    let folded = text.nfkd().filter(|char| !is_optional_mark(*char)).flat_map(char::to_lowercase).nfc();
    let (mut words, mut is_in_word, mut is_in_number) = (String::new(), false, false);
    for char in folded {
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
            _ if is_letter || stands_alone(char) => words.push(char),
            _ => {}
        }
        is_in_number = char.is_numeric() && (is_in_number || !is_in_word);
        is_in_word = is_letter;
    }
    words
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
    use super::split;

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
            assert_eq!(split(text), words);
        }
    }
}

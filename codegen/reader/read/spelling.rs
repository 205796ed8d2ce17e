//! The ways in which serializers turn a member's name into a wire name. They differ on acronyms and
//! underscores, so each follows its library's own rule.

use crate::text::naming::capitalize;

pub fn lower_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().map_or_else(String::new, |first| {
        first.to_lowercase().chain(letters).collect()
    })
}

/// `base_url` is `BaseUrl`, and `from_` is `From`.
pub fn joined_pascal(name: &str) -> String {
    name.split('_').map(capitalize).collect()
}

pub fn joined_camel(name: &str) -> String {
    lower_first(&joined_pascal(name))
}

/// Lower case, with `separator` before each capital that `starts_word` picks by its neighbours.
fn separated(name: &str, separator: char, starts_word: fn(char, Option<char>) -> bool) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spelled = String::new();
    for (at, letter) in letters.iter().enumerate() {
        if at > 0
            && letter.is_uppercase()
            && starts_word(letters[at - 1], letters.get(at + 1).copied())
        {
            spelled.push(separator);
        }
        spelled.extend(letter.to_lowercase());
    }
    spelled
}

/// `baseURLPath` is `base_u_r_l_path`, as in serde and Gson.
pub fn at_each_capital(name: &str, separator: char) -> String {
    separated(name, separator, |_, _| true)
}

/// `baseURLPath` is `base_urlpath`, as in Jackson's snake case.
pub fn at_first_capital(name: &str, separator: char) -> String {
    separated(name, separator, |before, _| {
        !before.is_uppercase() && before != '_'
    })
}

/// `baseURLPath` is `base_url_path`, as in .NET and Jackson's kebab case.
pub fn at_each_word(name: &str, separator: char) -> String {
    separated(name, separator, |before, after| {
        before.is_alphanumeric()
            && (!before.is_uppercase() || after.is_some_and(char::is_lowercase))
    })
}

/// .NET's camel case lowers only the capitals at the start: `URLPathID` is `urlPathID`.
pub fn lower_leading_word(name: &str) -> String {
    let capitals = name.chars().take_while(|it| it.is_uppercase()).count();
    let lowered = if capitals > 1 && capitals < name.chars().count() {
        capitals - 1
    } else {
        capitals
    };
    lower_first_letters(name, lowered)
}

/// Jackson lowers all capitals at the start of an accessor's name: `getURLPath` is `urlpath`.
pub fn lower_leading_capitals(name: &str) -> String {
    lower_first_letters(
        name,
        name.chars().take_while(|it| it.is_uppercase()).count(),
    )
}

fn lower_first_letters(name: &str, count: usize) -> String {
    name.chars()
        .take(count)
        .flat_map(char::to_lowercase)
        .chain(name.chars().skip(count))
        .collect()
}

/// pydantic's `to_pascal` keeps an underscore that joins no two words: `from_` is `From_`.
pub fn pydantic_pascal(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spelled = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| letters[at]);
        match letter {
            '_' if before.is_some_and(|it| it.is_ascii_alphanumeric())
                && letters.get(at + 1).is_some_and(char::is_ascii_alphanumeric) => {}
            _ if before.is_some_and(char::is_alphabetic) => spelled.extend(letter.to_lowercase()),
            _ => spelled.extend(letter.to_uppercase()),
        }
    }
    spelled
}

/// pydantic's `to_camel` leaves a name that is in camel case already.
pub fn pydantic_camel(name: &str) -> String {
    let has_word_after_digit = name
        .as_bytes()
        .windows(2)
        .any(|it| it[0].is_ascii_digit() && it[1].is_ascii_lowercase());
    if name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.chars().all(|it| it.is_ascii_alphanumeric())
        && !has_word_after_digit
    {
        return name.to_owned();
    }
    let pascal = pydantic_pascal(name);
    let (underscores, rest) = pascal.split_at(pascal.len() - pascal.trim_start_matches('_').len());
    format!("{underscores}{}", lower_first(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_library_treats_acronyms_and_underscores_in_its_own_way() {
        assert_eq!(at_each_capital("baseURLPath", '_'), "base_u_r_l_path");
        assert_eq!(at_first_capital("baseURLPath", '_'), "base_urlpath");
        assert_eq!(at_each_word("BaseURLPath2D", '-'), "base-url-path2-d");
        assert_eq!(
            ["URLPathID", "ID", "Id"].map(lower_leading_word),
            ["urlPathID", "id", "id"]
        );
        assert_eq!(lower_leading_capitals("URLPath"), "urlpath");
        assert_eq!(joined_camel("type_"), "type");
        assert_eq!(
            ["from_", "sha256sum", "toolName", "tool_URL"].map(pydantic_camel),
            ["from_", "sha256Sum", "toolName", "toolUrl"]
        );
    }
}

//! Reads the first number in a text as a player would, and tells where a player could not be sure.

use statebridge_protocol::{Amount, Notation};

/// What may follow a number to multiply it, with its power of ten. Those of several letters count in any case.
const SCALES: &[(&str, i32)] = &[
    ("k", 3),
    ("K", 3),
    ("к", 3),
    ("К", 3),
    ("M", 6),
    ("М", 6),
    ("B", 9),
    ("T", 12),
    ("qa", 15),
    ("qi", 18),
    ("thousand", 3),
    ("tsd", 3),
    ("тыс", 3),
    ("million", 6),
    ("mio", 6),
    ("mln", 6),
    ("млн", 6),
    ("billion", 9),
    ("bn", 9),
    ("mrd", 9),
    ("млрд", 9),
    ("trillion", 12),
];
/// The scales of Chinese, Japanese and Korean, which add up: `1億2000万`.
const MYRIADS: [(&str, i32); 4] = [("千천", 3), ("万萬만", 4), ("億亿억", 8), ("兆조", 12)];
/// After these words a number is a place in a series, which another number may well follow.
const SERIES: &str =
    "act chapter day floor level lv lvl no rank round season slot stage step tier turn wave week world";
const DURATIONS: [(&str, f64); 5] = [("d", 86_400.0), ("h", 3_600.0), ("m", 60.0), ("min", 60.0), ("s", 1.0)];
/// The zero of each script's digits, besides ASCII's: Arabic, Persian, Devanagari, Bengali and Thai.
const ZEROS: [u32; 5] = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/// Each way to read the first number in a text: none if it has no number, and several if it is ambiguous.
pub fn readings(text: &str, notation: Option<Notation>) -> Vec<Amount> {
    let text: String = text.chars().map(plain).collect();
    let Some(mut start) = text.find(|c: char| c.is_ascii_digit()) else { return Vec::new() };
    // The dot of `Lv.5` or `...5` is no decimal point.
    if text[..start].strip_suffix('.').is_some_and(|it| !it.ends_with(|c: char| c.is_alphabetic() || ".)".contains(c)))
    {
        start -= 1;
    }
    let (before, number) = text.split_at(start);
    let mut found = match clock(number) {
        Some(seconds) => vec![Amount::Exact(seconds)],
        None => numerals(before, number, notation).iter().flat_map(|it| it.amounts(notation)).collect(),
    };
    found.extend(duration(number).map(Amount::Exact));
    found.retain(|amount| amount.bounds().1.is_finite());
    found.dedup();
    if is_negative(before) { found.into_iter().map(negated).collect() } else { found }
}

/// One spelling for the characters that mean the same in a number.
fn plain(character: char) -> char {
    let code = u32::from(character);
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(code - 0xfee0).unwrap_or(character),
        '\u{2010}'..='\u{2013}' | '\u{2212}' | '\u{fe63}' => '-',
        '\u{2007}' | '\u{2009}' | '\u{202f}' => '\u{a0}',
        '\u{2019}' | '\u{2bc}' | '\u{66c}' => '\'',
        '\u{66b}' => '.',
        _ => ZEROS.iter().find_map(|zero| char::from_digit(code.checked_sub(*zero)?, 10)).unwrap_or(character),
    }
}

/// The digits at the start of a text, and the rest.
fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn letters(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphabetic() || c >= '\u{2e80}').unwrap_or(text.len()))
}

/// A dash after a word joins, as in `Stage-2`, and one before a space sets apart, as in `Sword - 300`.
fn is_negative(before: &str) -> bool {
    let is_currency = |c: char| matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20cf}' | '\u{ffe0}'..='\u{ffe6}');
    // A currency may have letters, as in `R$ 5`.
    let unpriced = before.trim_end().strip_suffix(is_currency).map(|it| it.trim_end_matches(char::is_uppercase));
    let word = unpriced.unwrap_or(before).strip_suffix('-');
    word.is_some_and(|word| !word.ends_with(|c: char| c.is_alphabetic() && c < '\u{2e80}'))
}

fn negated(amount: Amount) -> Amount {
    match amount {
        Amount::Exact(value) => Amount::Exact(0.0 - value),
        Amount::Rounded { about, min, max } => Amount::Rounded { about: -about, min: -max, max: -min },
    }
}

/// The seconds in `01:30`, `1:02:03` or `0:09.5`.
fn clock(text: &str) -> Option<f64> {
    let (first, mut rest) = digits(text);
    let (mut seconds, mut parts) = (first.parse::<f64>().ok()?, 1);
    while let Some((part, after)) = rest.strip_prefix(':').map(digits).filter(|it| it.0.len() == 2 && it.0 < "60") {
        (seconds, parts, rest) = (seconds * 60.0 + part.parse::<f64>().ok()?, parts + 1, after);
    }
    let fraction = rest.strip_prefix(['.', ',']).map_or("", |rest| digits(rest).0);
    format!("{seconds}.{fraction}").parse().ok().filter(|_| (2..=3).contains(&parts))
}

/// The seconds in `4m 59s`. That is only one reading, since the same label may have shown `5m` before.
fn duration(mut text: &str) -> Option<f64> {
    let (mut seconds, mut parts) = (0.0, 0);
    loop {
        let (count, rest) = digits(text);
        let (unit, rest) = letters(rest);
        let unit = DURATIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(unit));
        let Some((count, (_, length))) = count.parse::<f64>().ok().zip(unit) else {
            return (parts > 1).then_some(seconds);
        };
        (seconds, parts, text) = (seconds + count * length, parts + 1, rest.trim_start());
    }
}

/// Digits without their separators, and the text that follows them.
struct Numeral<'a> {
    whole: String,
    fraction: &'a str,
    rest: &'a str,
}

/// The digits after one of these separators, and the rest.
fn group<'a>(text: &'a str, separators: &[char]) -> Option<(&'a str, &'a str)> {
    text.strip_prefix(separators).map(digits).filter(|(group, _)| !group.is_empty())
}

fn numerals<'a>(before: &str, text: &'a str, notation: Option<Notation>) -> Vec<Numeral<'a>> {
    let with_fraction = |whole: String, rest: &'a str| {
        let (fraction, rest) = group(rest, &['.', ',']).unwrap_or(("", rest));
        Numeral { whole, fraction, rest }
    };
    let (first, after_first) = digits(text);
    let ungrouped = with_fraction(format!("0{first}"), after_first);
    let Some((separator, whole, rest)) = thousands(first, after_first) else {
        // A version, a date or a list: `1.2.3`.
        let is_series = !ungrouped.fraction.is_empty() && group(ungrouped.rest, &['.', ',']).is_some();
        let alone = is_series.then(|| Numeral { whole: format!("0{first}"), fraction: "", rest: "" });
        return alone.into_iter().chain([ungrouped]).collect();
    };
    let has_one_separator = whole.len() == first.len() + 3;
    let grouped = with_fraction(whole, rest);
    let is_open = has_one_separator && grouped.fraction.is_empty();
    match (separator, notation) {
        ('.', None) if is_open => vec![ungrouped, grouped],
        ('.', Some(Notation::Point)) | (',', Some(Notation::Comma | Notation::SpaceAndComma)) if is_open => {
            vec![ungrouped]
        }
        (' ', None | Some(Notation::SpaceAndComma)) if may_be_two(before, grouped.rest) => vec![ungrouped, grouped],
        (' ', _) if may_be_two(before, grouped.rest) => vec![ungrouped],
        _ => vec![grouped],
    }
}

/// Takes groups of three digits, before which may come groups of two, as in India's `1,23,456`.
fn thousands<'a>(first: &str, mut rest: &'a str) -> Option<(char, String, &'a str)> {
    let separator = rest.chars().next().filter(|c| ",.' \u{a0}".contains(*c))?;
    if !(1..=3).contains(&first.len()) || first.starts_with('0') {
        return None;
    }
    let (mut whole, mut taken) = (first.to_owned(), None);
    while let Some((group, after)) = group(rest, &[separator]) {
        let is_pair = group.len() == 2 && separator == ',' && first.len() <= 2 && taken.is_none();
        if group.len() != 3 && !is_pair {
            break;
        }
        whole += group;
        rest = after;
        taken = (!is_pair).then_some(rest);
    }
    taken.map(|rest| (separator, whole, rest))
}

/// Whether what stands around `3 250` suggests two numbers, as in `Lv 3 250 XP` and `3 250/500`.
fn may_be_two(before: &str, after: &str) -> bool {
    let word = before.trim_end_matches([' ', '.', ':']).rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let total = after.trim_start().strip_prefix('/').map(|total| digits(total.trim_start()));
    SERIES.split(' ').any(|known| known.eq_ignore_ascii_case(word))
        || before.ends_with(['#', 'x', '×'])
        || after.starts_with('%')
        || total.is_some_and(|(first, rest)| thousands(first, rest).is_none())
}

impl Numeral<'_> {
    /// By way of text, so that `1.1K` is exactly 1100.
    fn times_ten_to(&self, power: i32) -> f64 {
        format!("{}.{}e{power}", self.whole, self.fraction).parse().unwrap_or(f64::INFINITY)
    }

    /// Games round to the nearest or down, and use a scale only for what has reached it.
    fn rounded(&self, power: i32, above: f64) -> Amount {
        let (own, scale) = (self.times_ten_to(power), 10_f64.powi(power));
        let step = 10_f64.powi(power.saturating_sub(self.fraction.len() as i32));
        let min = if own >= scale { (own - step / 2.0).max(scale) } else { own - step / 2.0 };
        let max = own + step - (step / 1_000.0).min(1.0);
        Amount::Rounded { about: above + own, min: above + min, max: above + max }
    }

    fn amounts(&self, notation: Option<Notation>) -> Vec<Amount> {
        let exact = Amount::Exact(self.times_ten_to(0));
        if let Some(power) = self.exponent() {
            return vec![if power > 0 { self.rounded(power, 0.0) } else { Amount::Exact(self.times_ten_to(power)) }];
        }
        if myriad(self.rest).is_some() {
            return vec![self.sum_of_myriads(notation)];
        }
        let spaced = self.rest.strip_prefix([' ', '\u{a0}']);
        let (word, after) = letters(spaced.unwrap_or(self.rest));
        let lower = word.to_lowercase();
        let is_letter = word.chars().count() == 1;
        let scale = SCALES.iter().find(|(known, _)| *known == if is_letter { word } else { &lower });
        // `3 B` may be bytes or a row of seats, and `1.2m` metres or millions.
        let is_doubtful = is_letter && spaced.is_some() && self.fraction.is_empty() && lower != "k";
        match (scale, word) {
            _ if after.starts_with(|c: char| c.is_ascii_digit() || c == '-') => vec![exact],
            (Some((_, power)), _) if is_doubtful => vec![exact, self.rounded(*power, 0.0)],
            (Some((_, power)), _) => vec![self.rounded(*power, 0.0)],
            (None, "m" | "b") if spaced.is_none() && !self.fraction.is_empty() => {
                vec![exact, self.rounded(if word == "m" { 6 } else { 9 }, 0.0)]
            }
            _ => vec![exact],
        }
    }

    fn exponent(&self) -> Option<i32> {
        let signed = self.rest.strip_prefix(['e', 'E'])?;
        let (_, rest) = digits(signed.strip_prefix(['+', '-']).unwrap_or(signed));
        signed[..signed.len() - rest.len()].parse().ok()
    }

    fn sum_of_myriads(&self, notation: Option<Notation>) -> Amount {
        let (mut above, mut last_power, mut later) = (0.0, i32::MAX, None::<Numeral>);
        loop {
            let part = later.as_ref().unwrap_or(self);
            let Some((power, rest)) = myriad(part.rest) else { return Amount::Exact(above + part.times_ten_to(0)) };
            let rest = rest.strip_prefix(' ').unwrap_or(rest);
            let goes_on = power < last_power && rest.starts_with(|c: char| c.is_ascii_digit());
            let Some(next) = goes_on.then(|| numerals("", rest, notation).pop()).flatten() else {
                return part.rounded(power, above);
            };
            (above, last_power) = (above + part.times_ten_to(power), power);
            later = Some(next);
        }
    }
}

/// The power of ten at the start of a text, such as 7 for `千万`, and the rest.
fn myriad(text: &str) -> Option<(i32, &str)> {
    fn one(text: &str) -> Option<(i32, &str)> {
        MYRIADS.iter().find_map(|(signs, power)| Some((*power, text.strip_prefix(|c| signs.contains(c))?)))
    }
    let (power, rest) = one(text)?;
    Some(one(rest).filter(|(next, _)| *next > power).map_or((power, rest), |(next, rest)| (power + next, rest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str, notation: Option<Notation>) -> Vec<f64> {
        readings(text, notation).into_iter().map(Amount::value).collect()
    }

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let table = "Coins: 1,200=1200|7/10=7|１，２００円=1200|-$1,234,567.50=-1234567.5|1.234.567,5=1234567.5|\
            1.234,5=1234.5|1\u{a0}200=1200|Gold 1 200=1200|1 200/5 000=1200|1,5=1.5|0,125=0.125|0.125=0.125|\
            1234.567=1234.567|Stage-2=2|3, 400=3|5 10=5|12.=12|1.2K=1200|1.1k gold=1100|1,2 M=1200000|3B=3e9|\
            2 Million=2e6|5 Kills=5|10MB=10|5km=5|120m=120|300 G=300|01:30=90|1:02:03=3723|0:09.5=9.5|3:2=3|–5=-5|\
            -₩500=-500|-R$ 5=-5|$-5=-5|Sword - 300=300|.5=0.5|x .5=0.5|-.5=-0.5|Lv.5=5|Wait...5=5|12’345=12345|\
            1,23,456=123456|12,34,567.5=1234567.5|2.5E+09=2.5e9|1e-3=0.001|5 eggs=5|1万=1e4|1.5億円=1.5e8|\
            1万2000=12000|1億2000万=1.2e8|3千万=3e7|1만 2천=12000|١٢٣=123";
        for (text, number) in table.split('|').filter_map(|case| case.split_once('=')) {
            assert_eq!(values(text, None), [number.parse::<f64>().unwrap()], "{text}");
        }
        assert!(values("none", None).is_empty() && values("1e999", None).is_empty());
    }

    #[test]
    fn what_is_ambiguous_has_each_reading_until_a_locale_settles_it() {
        use Notation::*;
        assert_eq!(values("1.200", None), [1.2, 1200.0]);
        assert_eq!([Point, Comma].map(|it| values("1.200", Some(it))), [[1.2], [1200.0]]);
        assert_eq!([Point, SpaceAndComma].map(|it| values("1,200", Some(it))), [[1200.0], [1.2]]);
        assert_eq!(values("Lv 3 250/500", None), [3.0, 3250.0]);
        assert_eq!(values("Lv 3 250/500", Some(Point)), [3.0]);
        assert_eq!(values("4m 59s", None), [4.0, 299.0]);
        assert_eq!(values("1.2m", None), [1.2, 1.2e6]);
        assert_eq!(values("1.2.3", None), [1.0, 1.2]);
    }

    #[test]
    fn a_short_form_stands_for_all_that_rounds_to_it() {
        let bounds = |text| readings(text, None)[0].bounds();
        assert_eq!(["1.2K", "1K", "-2M"].map(bounds), [(1150.0, 1299.9), (1000.0, 1999.0), (-2_999_999.0, -1.5e6)]);
    }

    #[test]
    fn no_text_makes_it_panic() {
        let alphabet: Vec<_> = "0012399 .,:'-+eEKms/万千₩\u{a0}é".chars().collect();
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..dice.usize(..14)).filter_map(|_| dice.choice(&alphabet)).collect();
            assert!(values(&text, None).iter().all(|value| value.is_finite()), "{text}");
        }
    }
}

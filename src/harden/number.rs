//! What a number in a source is changed to.

/// From here on a number is taken for a size or a sentinel, which is made much smaller.
const LARGE: u128 = 100;

/// Literals in the form of `literal`. An `exponent` is the right side of a shift or a power.
pub fn changed(literal: &str, is_exponent: bool) -> Vec<String> {
    let digits = literal.replace(['_', '\''], "");
    if let Some((mantissa, power)) = digits.split_once(['e', 'E'])
        && let (Ok(_), Ok(power)) = (mantissa.parse::<f64>(), power.parse::<i32>())
    {
        let smaller = if power.abs() > 7 { power / 2 } else { power - 1 };
        return vec![format!("{mantissa}e{smaller}")];
    }
    let (radix, digits) = match digits.get(..2) {
        Some("0x" | "0X") => (16, &digits[2..]),
        _ => (10, &digits[..]),
    };
    let (number, suffix) =
        digits.split_at(digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len()));
    let is_type = |suffix: &str| {
        suffix.starts_with(['l', 'L', 'u', 'U', 'i', 'n'])
            && suffix.chars().all(char::is_alphanumeric)
    };
    let is_octal = radix == 10 && number.len() > 1 && number.starts_with('0');
    let Some(value) = u128::from_str_radix(number, radix).ok().filter(|_| !is_octal) else {
        return Vec::new();
    };
    let values = match value {
        _ if !suffix.is_empty() && !is_type(suffix) => vec![],
        0 => vec![1],
        8.. if is_exponent => vec![value / 2],
        1..LARGE => vec![value - 1, value + 1],
        LARGE..100_000_000 => vec![value / 10],
        _ => vec![value.isqrt()],
    };
    values.iter().map(|value| format!("{value}{suffix}")).collect()
}

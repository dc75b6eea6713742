//! Brazil's taxpayer number, which follows a person from one employer to the next.

const DIGITS: usize = 11;

/// The eleven digits, if the last two check the others. A spreadsheet drops the zeros in front.
pub fn checked(text: &str) -> Option<String> {
    let typed: String = text.chars().filter(|c| !c.is_whitespace() && !".-/".contains(*c)).collect();
    let padded = format!("{typed:0>DIGITS$}");
    let digits = padded.chars().map(|c| c.to_digit(10)).collect::<Option<Vec<_>>>()?;
    let check = |count: usize| {
        digits[..count].iter().rev().zip(2..).map(|(digit, weight)| digit * weight).sum::<u32>() * 10
            % 11
            % 10
    };
    // One digit, repeated, passes the check, and is what people type when they have no number.
    let is_real = digits.len() == DIGITS && digits.iter().any(|digit| *digit != digits[0]);
    (is_real && check(9) == digits[9] && check(10) == digits[10]).then_some(padded)
}

/// All that is ever shown of it. One that is masked already stays as it is.
pub fn masked(text: &str) -> String {
    let digits: String = text.chars().filter(|c| c.is_ascii_digit() || *c == '*').collect();
    let padded = format!("{digits:0>DIGITS$}");
    format!("***.{}.{}-**", &padded[3..6], &padded[6..9])
}

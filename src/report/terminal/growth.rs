//! Curves of time against size, with a letter for each variant.

use anstyle::{AnsiColor, Style};

use super::page::Page;
use super::{BAD, BOLD, FAINT, GOOD, PLAIN, WARN};
use crate::report::growth::{self, COLUMNS, Plot, letter};
use crate::suite::{Growth, Prospect};

const ROWS: usize = 14;
/// For the labels of the time axis.
const MARGIN: usize = 9;
const COLOURS: [AnsiColor; 5] =
    [AnsiColor::Cyan, AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Yellow, AnsiColor::Blue];

fn style(index: usize) -> Style {
    COLOURS[index % COLOURS.len()].on_default()
}

pub fn write(page: &mut Page, growth: &Growth) {
    if let Some(plot) = Plot::of(growth) {
        chart(page, growth, &plot);
        page.gap();
    }
    let titles = ["variant", "", "at full size"].into_iter().chain(COLUMNS);
    let mut rows = vec![titles.map(|title| (BOLD, title.to_owned())).collect::<Vec<_>>()];
    for (index, curve) in growth.curves.iter().enumerate() {
        let tone = match growth.at_full_size(curve).prospect {
            Prospect::Within => GOOD,
            Prospect::Over | Prospect::Fails => BAD,
            Prospect::Close | Prospect::Unknown => WARN,
        };
        let mut row = vec![
            (PLAIN, curve.variant.clone()),
            (style(index), letter(index).to_string()),
            (tone, growth::prospect(growth, curve).to_owned()),
        ];
        row.extend(growth::figures(curve).map(|figure| (PLAIN, figure)));
        rows.push(row);
    }
    page.table(&rows, 3);
    page.gap();
    for sentence in growth::stops(growth) {
        page.paragraph(PLAIN, 2, &sentence);
    }
    if let Some((sentence, tiers)) = growth::ranking(growth) {
        page.paragraph(PLAIN, 2, sentence);
        for (place, tier) in (1..).zip(tiers) {
            page.labelled_paragraph(&format!("  {place}."), &tier);
        }
    }
    page.paragraph(FAINT, 2, &growth::caveat(growth));
}

fn chart(page: &mut Page, growth: &Growth, plot: &Plot) {
    let width = page.width.min(100) - MARGIN - 3;
    let column = |x: f64| (x * (width - 1) as f64).round() as usize;
    let row = |y: f64| ((1.0 - y) * (ROWS - 1) as f64).round() as usize;
    let mut canvas = vec![vec![(PLAIN, ' '); width]; ROWS];
    let limit_row = row(plot.times.place(plot.limit));
    canvas[limit_row].fill((FAINT, '-'));

    let courses: Vec<_> = growth.curves.iter().map(|curve| plot.course(curve)).collect();
    for (index, course) in courses.iter().enumerate() {
        for pair in course.windows(2) {
            let ((x0, y0), (x1, y1)) = (pair[0], pair[1]);
            let steps = (column(x1).abs_diff(column(x0)) / 2).max(row(y1).abs_diff(row(y0)));
            for share in (1..steps).map(|step| step as f64 / steps as f64) {
                canvas[row(y0 + share * (y1 - y0))][column(x0 + share * (x1 - x0))] =
                    (style(index), '.');
            }
        }
    }
    let mut is_crowded = false;
    for (index, course) in courses.iter().enumerate() {
        for (x, y) in course {
            // A letter whose place is taken stands beside it.
            let (line, wanted) = (&mut canvas[row(*y)], column(*x));
            let is_free = |at: &usize| line[*at].1 == letter(index) || " .-".contains(line[*at].1);
            let near = [0, -1, 1].into_iter().filter_map(|by| wanted.checked_add_signed(by));
            match near.filter(|at| *at < width).find(is_free) {
                Some(at) => line[at] = (style(index).bold(), letter(index)),
                None => (line[wanted], is_crowded) = ((BOLD, '*'), true),
            }
        }
    }

    let mut labels = vec![String::new(); ROWS];
    plot.time_ticks().into_iter().for_each(|(y, label)| labels[row(y)] = label);
    labels[limit_row] = "limit".to_owned();
    for (label, line) in labels.iter().zip(&canvas) {
        let used = line.iter().rposition(|(_, mark)| *mark != ' ').map_or(0, |last| last + 1);
        let marks = line[..used].iter().map(|(style, mark)| (*style, mark.to_string()));
        page.spans([(FAINT, format!("{label:>MARGIN$} |"))].into_iter().chain(marks));
    }
    let (mut axis, mut sizes) = ("-".repeat(width), " ".repeat(width + 2));
    for (x, label) in plot.size_ticks() {
        axis.replace_range(column(x)..=column(x), "+");
        let start = (column(x) + 2).saturating_sub(label.len() / 2).min(width + 2 - label.len());
        sizes.replace_range(start..start + label.len(), &label);
    }
    page.line(FAINT, format!("{:MARGIN$} +{axis}", ""));
    page.line(FAINT, format!("{:>MARGIN$}{}", "size n", sizes.trim_end()));
    let crowd = if is_crowded { "; * stands for several variants" } else { "" };
    let limit = growth::seconds(plot.limit);
    page.paragraph(FAINT, 2, &format!("Log scales; the limit is {limit}{crowd}."));
}

//! Bars of time on the stored cases, and curves of time against size.

use maud::{Markup, html};

use crate::report::growth::{self, COLUMNS, Plot, letter};
use crate::report::words;
use crate::suite::{Curve, Growth, Prospect, SuiteReport};

/// The plot's edges in the picture.
const LEFT: f64 = 60.0;
const RIGHT: f64 = 700.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 292.0;
/// How many kinds of line the style sheet has.
const PENS: usize = 6;

pub fn times(report: &SuiteReport) -> Markup {
    let variants = report.variants.iter().enumerate();
    let costs: Vec<_> =
        variants.filter_map(|(index, it)| Some((it, report.cost(index)?))).collect();
    let Some(longest) = costs.iter().map(|(_, cost)| cost.slowest).max() else { return html! {} };
    html! {
        h2 { "Time and memory" }
        div.scroll {
            table.list.figures {
                tr { th { "variant" } th.wide { "slowest case" } th {} th { "of limit" } th { "total" } th { "memory" } }
                @for (variant, cost) in &costs {
                    @let slowest = cost.slowest.as_secs_f64();
                    @let width = 100.0 * slowest / longest.as_secs_f64().max(1e-6);
                    tr {
                        td { code { (variant.name) } }
                        td.wide { div.bar style=(format!("width:{width:.1}%")) {} }
                        td { (words::time(cost.slowest)) }
                        td { (format!("{:.0}%", 100.0 * slowest / variant.limits.time)) }
                        td { (words::time(cost.total)) }
                        td { (words::memory(cost.memory_kib)) }
                    }
                }
            }
        }
    }
}

pub fn growth(growth: &Growth) -> Markup {
    let tone = |curve| match growth.at_full_size(curve).prospect {
        Prospect::Within => "good",
        Prospect::Over | Prospect::Fails => "bad",
        Prospect::Close | Prospect::Unknown => "warn",
    };
    html! {
        h2 { "CPU time by input size" }
        @if let Some(plot) = Plot::of(growth) { div.scroll { (picture(growth, &plot)) } }
        div.scroll {
            table.list.figures {
                tr { th { "variant" } th { "at full size" } @for title in COLUMNS { th { (title) } } }
                @for (index, curve) in growth.curves.iter().enumerate() {
                    tr {
                        td { b class=(pen(index)) { (letter(index)) } " " code { (curve.variant) } }
                        td class=(tone(curve)) { (growth::prospect(growth, curve)) }
                        @for figure in growth::figures(curve) { td { (figure) } }
                    }
                }
            }
        }
        @for sentence in growth::stops(growth) { p { (sentence) } }
        @if let Some((sentence, tiers)) = growth::ranking(growth) {
            p { (sentence) }
            ol.sets { @for tier in tiers { li { (tier) } } }
        }
        p.note { (growth::caveat(growth)) }
    }
}

fn pen(index: usize) -> String {
    format!("pen{}", index % PENS)
}

fn x(place: f64) -> f64 {
    (LEFT + place * (RIGHT - LEFT)).round()
}

fn y(place: f64) -> f64 {
    (BOTTOM - place * (BOTTOM - TOP)).round()
}

fn picture(growth: &Growth, plot: &Plot) -> Markup {
    let limit = y(plot.times.place(plot.limit));
    let mut labels = Vec::new();
    html! {
        svg viewBox="0 0 760 336" role="img" aria-label="CPU time by input size, on log scales" {
            @for (place, label) in plot.time_ticks() {
                path.rule d=(format!("M{LEFT} {}H{RIGHT}", y(place))) {}
                text x=(LEFT - 8.0) y=(y(place) + 4.0) text-anchor="end" { (label) }
            }
            @for (place, label) in plot.size_ticks() {
                path.rule d=(format!("M{} {TOP}V{BOTTOM}", x(place))) {}
                text x=(x(place)) y=(BOTTOM + 18.0) text-anchor="middle" { (label) }
            }
            text x=(x(0.5)) y=(BOTTOM + 38.0) text-anchor="middle" { "size n; log scales, with the range of each point's runs" }
            path.limit d=(format!("M{LEFT} {limit}H{RIGHT}")) {}
            text x=(LEFT + 6.0) y=(limit - 5.0) { "limit, " (growth::seconds(plot.limit)) }
            @for (index, curve) in growth.curves.iter().enumerate() { (line(plot, index, curve, &mut labels)) }
        }
    }
}

/// Its letter goes at its end, to the right of any of the `labels` that are there already.
fn line(plot: &Plot, index: usize, curve: &Curve, labels: &mut Vec<(f64, f64)>) -> Markup {
    let course: Vec<_> = plot.course(curve).into_iter().map(|it| (x(it.0), y(it.1))).collect();
    let Some(&(end_x, end_y)) = course.last() else { return html! {} };
    let mut label = (end_x + 7.0, end_y + 4.0);
    while labels.iter().any(|it| (it.0 - label.0).abs() < 9.0 && (it.1 - label.1).abs() < 11.0) {
        label = if label.0 < RIGHT + 45.0 {
            (label.0 + 9.0, label.1)
        } else {
            (end_x + 7.0, label.1 + 11.0)
        };
    }
    labels.push(label);
    let points: Vec<_> = course.iter().map(|(x, y)| format!("{x},{y}")).collect();
    html! {
        g class=(pen(index)) {
            title { (curve.variant) }
            polyline points=(points.join(" ")) {}
            @for (point, (at, median)) in curve.points.iter().zip(&course) {
                @let [least, most] = [point.least(), point.most()].map(|it| y(plot.times.place(it)));
                path d=(format!("M{at} {least}V{most}")) {}
                circle cx=(at) cy=(median) r="2.5" {}
            }
            text x=(label.0) y=(label.1) { (letter(index)) }
        }
    }
}

//! The formats that people read: the terminal, a pull request's comment and its annotations.

use anstyle::{AnsiColor, Style};

use super::groups::{Group, Line, advice, groups, summary, unverified, waivers};
use super::matrix::{Cell, Matrix, Tone, label};
use super::repository::Repository;
use crate::commands::check::finding::{Report, Severity, counted};
use crate::text::markdown;
use crate::text::prose::plain;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_MARKDOWN_BYTES: usize = 60_000;

/// GitHub Actions shows this many annotations of each level for a step.
const MAX_ANNOTATIONS: usize = 10;

const UNVERIFIED: &str = "the checker could not tell, which fails no run";

fn plain_line(line: &Line<'_>) -> String {
    let place = line.place.map(ToString::to_string);
    let pieces = place.as_deref().into_iter().chain([line.text.as_str()]);
    plain(&Vec::from_iter(pieces.filter(|piece| !piece.is_empty())).join(": "))
}

/// Gives text the look of a tone.
type Paint = fn(Tone, &str) -> String;

pub fn text(report: &Report<'_>) -> String {
    painted(report, |_, text| text.to_owned())
}

/// [`text`], for a terminal.
pub fn coloured(report: &Report<'_>) -> String {
    painted(report, |tone, text| {
        let style = match tone {
            Tone::Plain => Style::new(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Known => Style::new().dimmed(),
            Tone::Unknown => AnsiColor::Cyan.on_default(),
            Tone::Warning => AnsiColor::Yellow.on_default(),
            Tone::Error => AnsiColor::Red.on_default().bold(),
        };
        format!("{style}{text}{style:#}")
    })
}

fn painted(report: &Report<'_>, paint: Paint) -> String {
    let mut paragraphs = Vec::new();
    if !report.sdks.is_empty() {
        paragraphs.push(text_matrix(Matrix::new(report), paint));
    }
    for group in groups(report) {
        let tone = match group.severity {
            Severity::Error => Tone::Error,
            Severity::Warning => Tone::Warning,
        };
        let kind = format!("{}[{}]", group.severity.id(), group.rule.id());
        let title = format!("{}: {}\n", paint(tone, &kind), plain(&group.title));
        let lines = group
            .lines
            .iter()
            .map(|line| format!("  {}\n", plain_line(line)));
        paragraphs.push(title + &String::from_iter(lines));
    }
    let unverified = String::from_iter(
        unverified(report)
            .iter()
            .map(|line| format!("  {}\n", plain_line(line))),
    );
    paragraphs.extend((!unverified.is_empty()).then(|| {
        format!(
            "{}: {UNVERIFIED}\n{unverified}",
            paint(Tone::Unknown, "unverified")
        )
    }));
    let waived = waivers(report).into_iter();
    paragraphs.push(
        waived
            .map(|(what, reason)| plain(&format!("waived: {what}: {reason}")) + "\n")
            .collect(),
    );
    paragraphs.extend(advice(report).iter().map(|text| format!("{text}\n")));
    paragraphs.push(summary(report) + "\n");
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

/// How each hand-written SDK was read.
pub fn explanation(report: &Report<'_>) -> String {
    let mut text = String::new();
    for (column, sdk) in report.sdks.iter().enumerate() {
        if let Some(lines) = &sdk.explanation {
            text += &format!("{}\n", plain(&label(report, column)));
            text.extend(lines.iter().map(|line| format!("  {}\n", plain(line))));
            text.push('\n');
        }
    }
    text
}

fn text_matrix(matrix: Matrix<'_>, paint: Paint) -> String {
    let name = |text: &str| Cell {
        text: plain(text),
        tone: Tone::Plain,
    };
    let rows = matrix.rows.into_iter();
    let rows = rows.map(|(hook, cells)| std::iter::once(name(hook)).chain(cells).collect());
    let header = matrix.header.iter().map(|label| name(label)).collect();
    let table: Vec<Vec<Cell>> = std::iter::once(header).chain(rows).collect();
    let width = |column: usize| {
        table
            .iter()
            .map(|row| row[column].text.chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..matrix.header.len()).map(width).collect();
    let mut text = String::new();
    for row in &table {
        let cells = row.iter().zip(&widths).map(|(cell, width)| {
            let gap = " ".repeat(width - cell.text.chars().count());
            format!("{}{gap}  ", paint(cell.tone, &cell.text))
        });
        text.extend([String::from_iter(cells).trim_end(), "\n"]);
    }
    if matrix.hidden > 0 {
        text += &format!("({} not shown)\n", counted(matrix.hidden, "hook"));
    }
    text
}

pub fn markdown(report: &Report<'_>) -> String {
    let mut text = format!("## Hook parity\n\n{}.\n", summary(report));
    text.extend(advice(report).iter().map(|advice| format!("\n{advice}\n")));
    if !report.sdks.is_empty() {
        let matrix = Matrix::new(report);
        let header: Vec<String> = matrix
            .header
            .iter()
            .map(|label| markdown::text(label))
            .collect();
        text += &format!(
            "\n| {} |\n|{}\n",
            header.join(" | "),
            "---|".repeat(header.len())
        );
        for (hook, cells) in &matrix.rows {
            text += &format!(
                "| {} | {} |\n",
                markdown::cell_code(hook),
                Vec::from_iter(cells.iter().map(|cell| cell.text.as_str())).join(" | ")
            );
        }
        if matrix.hidden > 0 {
            text += &format!("\n{} not shown.\n", counted(matrix.hidden, "hook"));
        }
    }
    let waived = waivers(report).into_iter();
    let waived = waived.map(|(what, reason)| {
        format!(
            "\n**waived**: {}: {}\n",
            markdown::message(&what),
            markdown::text(&reason)
        )
    });
    let mut sections = groups(report)
        .into_iter()
        .map(|group| markdown_group(&group))
        .chain(markdown_unverified(report))
        .chain(waived);
    while let Some(section) = sections.next() {
        if text.len() + section.len() > MAX_MARKDOWN_BYTES {
            text += &format!(
                "\nAnd {} more, which `hookgen check` prints.\n",
                sections.count() + 1
            );
            break;
        }
        text += &section;
    }
    text
}

fn markdown_group(group: &Group<'_>) -> String {
    let mut text = format!(
        "\n**{}** `{}`: {}\n\n",
        group.severity.id(),
        group.rule.id(),
        markdown::message(&group.title)
    );
    text += &markdown_lines(&group.lines);
    text
}

fn markdown_unverified(report: &Report<'_>) -> Option<String> {
    let lines = unverified(report);
    (!lines.is_empty()).then(|| {
        format!(
            "\n**unverified**: {UNVERIFIED}\n\n{}",
            markdown_lines(&lines)
        )
    })
}

fn markdown_lines(lines: &[Line<'_>]) -> String {
    let mut text = String::new();
    for line in lines {
        let place = line
            .place
            .map(|place| markdown::code(&place.to_string()) + " ");
        text += format!(
            "- {}{}",
            place.unwrap_or_default(),
            markdown::message(&line.text)
        )
        .trim_end();
        text.push('\n');
    }
    text
}

pub fn github(report: &Report<'_>) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(&plain(text)).replace(':', "%3A").replace(',', "%2C");
    let mut text = String::new();
    let (groups, repository) = (groups(report), Repository::around_here());
    for severity in [Severity::Error, Severity::Warning] {
        let count = groups.iter().filter(|it| it.severity == severity).count();
        if count > MAX_ANNOTATIONS {
            text += &format!(
                "::notice title=not all shown::Actions shows {MAX_ANNOTATIONS} of {}. The step's log has the {} more.\n",
                counted(count, severity.id()),
                count - MAX_ANNOTATIONS
            );
        }
    }
    for group in groups {
        let lines = group
            .lines
            .iter()
            .filter(|line| !line.text.is_empty() || group.lines.len() > 1);
        let message =
            Vec::from_iter(std::iter::once(plain(&group.title)).chain(lines.map(plain_line)));
        let line = group
            .place
            .line
            .map_or_else(String::new, |line| format!(",line={line}"));
        let (level, file, title) = (
            group.severity.id(),
            property(&repository.path(group.place)),
            group.rule.id(),
        );
        text += &format!(
            "::{level} file={file}{line},title={title}::{}\n",
            data(&message.join("\n"))
        );
    }
    for line in unverified(report) {
        text += &format!("::notice title=unverified::{}\n", data(&plain_line(&line)));
    }
    for (what, reason) in waivers(report) {
        text += &format!(
            "::notice title=waived::{}\n",
            data(&plain(&format!("{what}: {reason}")))
        );
    }
    text + &summary(report) + "\n"
}

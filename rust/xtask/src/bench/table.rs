//! Lays out the rows of one benchmark as a table.

use super::row::{Figure, Row};

pub fn render(rows: &[Row]) -> String {
    let mut names: Vec<&str> = Vec::new();
    for figure in rows.iter().flat_map(|row| &row.figures) {
        if !names.contains(&&*figure.name) {
            names.push(&figure.name);
        }
    }
    let title = rows.first().map_or("", |row| &row.bench);
    let header = [title].iter().chain(&names).map(|&name| name.to_owned()).collect();
    let mut lines: Vec<(Vec<String>, String)> = vec![(header, String::new())];
    for row in rows {
        let figures = names.iter().map(|name| row.figure(name).map(cell).unwrap_or_default());
        lines.push(([row.case.clone()].into_iter().chain(figures).collect(), verdict(row)));
    }

    let widths: Vec<_> = (0..=names.len())
        .map(|column| lines.iter().map(|(cells, _)| cells[column].chars().count()).max().unwrap_or(0))
        .collect();
    let mut table = String::new();
    for (cells, verdict) in lines {
        let mut line = format!("{:<1$}", cells[0], widths[0]);
        line.extend(cells.iter().zip(&widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}")));
        table += format!("{line}  {verdict}").trim_end();
        table += "\n";
    }
    table
}

/// Whole numbers in full, others to three significant digits.
fn cell(figure: &Figure) -> String {
    let Some(value) = figure.value else { return "none".to_owned() };
    let decimals = if value.fract() == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).max(0.0) };
    format!("{value:.*} {}", decimals as usize, figure.unit).trim_end().to_owned()
}

fn verdict(row: &Row) -> String {
    let Some(target) = &row.target else { return String::new() };
    let word = if row.meets_target() == Some(true) { "met" } else { "MISSED" };
    let bounds = [(">=", target.at_least), ("<=", target.at_most)]
        .map(|(sign, bound)| bound.map(|bound| format!(" {sign} {bound}")).unwrap_or_default());
    format!("{word}: {}{}", target.figure, bounds.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_when_rows_differ() {
        let rows = [
            r#"{"bench":"Meshing","case":"teapot","figures":[
                {"name":"time","value":0.012345,"unit":"ms"},{"name":"quads","value":12345,"unit":""}]}"#,
            r#"{"bench":"Meshing","case":"mean","figures":[{"name":"gain","value":3.5,"unit":"x"}],
                "target":{"figure":"gain","at_least":4}}"#,
        ];
        assert_eq!(
            render(&rows.map(|json| Row::parse(json).unwrap())).lines().collect::<Vec<_>>(),
            [
                "Meshing       time  quads    gain",
                "teapot   0.0123 ms  12345",
                "mean                       3.50 x  MISSED: gain >= 4",
            ]
        );
    }
}

//! Lays out the rows of one benchmark as a table.

use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;

use super::row::{Figure, Row};

pub fn render(rows: &[Row]) -> String {
    let names = rows.iter().flat_map(|row| &row.figures).map(|it| it.name.as_str()).unique().collect_vec();
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_row([rows.first().map_or("", |row| &row.bench)].iter().chain(&names));
    for row in rows {
        let figures = names.iter().map(|name| row.figure(name).map(cell).unwrap_or_default());
        table.add_row([row.case.clone()].into_iter().chain(figures).chain([verdict(row)]));
    }
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if (1..=names.len()).contains(&place) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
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

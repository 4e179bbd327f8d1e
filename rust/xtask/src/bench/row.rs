//! One row of results, as the benchmarks print it.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub bench: String,
    pub case: String,
    pub figures: Vec<Figure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
}

#[derive(Serialize, Deserialize)]
pub struct Figure {
    pub name: String,
    /// JSON has null in place of NaN and infinity.
    pub value: Option<f64>,
    #[serde(default)]
    pub unit: String,
}

#[derive(Serialize, Deserialize)]
pub struct Target {
    pub figure: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_most: Option<f64>,
}

impl Row {
    pub fn parse(json: &str) -> Result<Self> {
        let row: Self = serde_json::from_str(json)?;
        if let Some(target) = &row.target {
            ensure!(row.figure(&target.figure).is_some(), "its target names no figure of the row");
            ensure!(target.at_least.or(target.at_most).is_some(), "its target needs at_least or at_most");
        }
        Ok(row)
    }

    pub fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }

    /// `None` if the row has no target.
    pub fn meets_target(&self) -> Option<bool> {
        let target = self.target.as_ref()?;
        let allowed = target.at_least.unwrap_or(f64::MIN)..=target.at_most.unwrap_or(f64::MAX);
        let value = self.figure(&target.figure).and_then(|figure| figure.value);
        Some(value.is_some_and(|value| allowed.contains(&value)))
    }
}

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The shortest of several runs, in milliseconds. `prepare` and dropping the result are not timed.
pub fn best_ms<I, O>(mut prepare: impl FnMut() -> I, mut work: impl FnMut(&mut I) -> O) -> f64 {
    let (began, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 5 || (runs < 200 && began.elapsed() < Duration::from_millis(100)) {
        let mut input = black_box(prepare());
        let start = Instant::now();
        let output = black_box(work(&mut input));
        best = best.min(start.elapsed());
        drop(output);
        runs += 1;
    }
    best.as_secs_f64() * 1e3
}

pub struct Row(Value);

impl Row {
    pub fn new(bench: &str, case: &str) -> Self {
        Self(json!({ "bench": bench, "case": case, "figures": [] }))
    }

    pub fn figure(mut self, name: &str, value: f64, unit: &str) -> Self {
        if let Some(figures) = self.0["figures"].as_array_mut() {
            figures.push(json!({ "name": name, "value": value, "unit": unit }));
        }
        self
    }

    pub fn race(self, own_ms: f64, peer: &str, peer_ms: f64) -> Self {
        self.figure("sunder", own_ms, "ms").figure(peer, peer_ms, "ms").figure(
            "speedup",
            peer_ms / own_ms,
            "x",
        )
    }

    pub fn at_least(mut self, figure: &str, value: f64) -> Self {
        self.0["target"] = json!({ "figure": figure, "at_least": value });
        self
    }

    pub fn at_most(mut self, figure: &str, value: f64) -> Self {
        self.0["target"] = json!({ "figure": figure, "at_most": value });
        self
    }

    pub fn print(self) {
        println!("BENCH {}", self.0);
    }
}

/// The geometric mean of the speedups on real models, and that on generated ones.
pub fn print_means(bench: &str, speedups: &[(bool, f64)], target: f64) {
    for (is_generated, case) in [(false, "geometric mean, real"), (true, "geometric mean, generated")] {
        let logs: Vec<_> =
            speedups.iter().filter(|row| row.0 == is_generated).map(|row| row.1.ln()).collect();
        if !logs.is_empty() {
            let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
            Row::new(bench, case).figure("speedup", mean, "x").at_least("speedup", target).print();
        }
    }
}

//! Flexible conjugate gradients.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Outcome;
use super::algebra::{Vec6, add_scaled, dot};
use super::convergence::Convergence;
use super::multigrid::Multigrid;

/// Ends a solve that nothing else would. Hard graphs take up to a hundred.
const MOST_ITERATIONS: u32 = 1000;
/// A solve this slow factors a finer level, and again each time the count doubles.
const SLOW_ITERATIONS: u32 = 24;
/// The 6 x 6 products that such a factor may take, for each link and iteration so far: about the
/// time already spent.
const PRODUCTS_PER_LINK_ITERATION: usize = 3;
/// Limits a factor to about a second and a few hundred megabytes.
const MOST_PRODUCTS: usize = 40_000_000;

/// Improves `motion` until it balances `loads`. `volumes` holds the material of each link.
pub fn solve(
    multigrid: &mut Multigrid,
    volumes: &[f32],
    loads: &[Vec6],
    motion: &mut [Vec6],
    tolerance: f64,
    cancel: &AtomicBool,
) -> Outcome {
    let vector = || vec![Vec6::ZERO; loads.len()];
    let (mut estimate, mut direction, mut resistance) = (vector(), vector(), vector());
    let mut residual = loads.to_vec();
    let start_work = dot(loads, motion);
    if start_work > 0.0 && multigrid.fine().resist(motion, &mut resistance, |_| ()) < 2.0 * start_work {
        add_scaled(&mut residual, &resistance, -1.0);
    } else {
        // In energy, rest is nearer to the answer than this start is.
        motion.fill(Vec6::ZERO);
    }
    resistance.fill(Vec6::ZERO);

    let mut convergence = Convergence::new(volumes, tolerance);
    let mut direction_energy = f64::INFINITY;
    for iterations in 0..MOST_ITERATIONS {
        if cancel.load(Ordering::Relaxed) {
            return Outcome { converged: false, iterations };
        }
        if iterations % SLOW_ITERATIONS == 0 && (iterations / SLOW_ITERATIONS).is_power_of_two() {
            let spent = volumes.len().saturating_mul(PRODUCTS_PER_LINK_ITERATION * iterations as usize);
            multigrid.factor_finer(spent.min(MOST_PRODUCTS), cancel);
        }
        multigrid.apply(&residual, &mut estimate);
        let overlap = dot(&estimate, &resistance) / direction_energy;
        let mut work = 0.0;
        for ((direction, &estimate), &residual) in direction.iter_mut().zip(&estimate).zip(&residual) {
            *direction = estimate - *direction * overlap;
            work += direction.dot(residual);
        }
        direction_energy =
            multigrid.fine().resist(&direction, &mut resistance, convergence.direction_recorder());
        let step = work / direction_energy;
        if !step.is_finite() || direction_energy <= 0.0 {
            return Outcome { converged: work == 0.0, iterations };
        }
        add_scaled(motion, &direction, step);
        add_scaled(&mut residual, &resistance, -step);
        if convergence.is_reached(multigrid.fine(), loads, motion, step, direction_energy) {
            return Outcome { converged: true, iterations: iterations + 1 };
        }
    }
    Outcome { converged: false, iterations: MOST_ITERATIONS }
}

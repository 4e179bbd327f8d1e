//! A panic fails its own job, and no other.

use sunder_core::workers::{TaskFailed, Workers};

#[test]
fn a_panic_fails_one_job_and_the_workers_go_on() {
    for threads in [0, 1, 3] {
        let workers = Workers::new(threads);
        let halved = |&number: &u32| number.checked_div(2).filter(|half| half * 2 == number).unwrap();
        assert_eq!(workers.spawn(move || halved(&1)).wait(), Err(TaskFailed));
        assert_eq!(workers.spawn_urgent(move || halved(&1)).wait(), Err(TaskFailed));
        assert_eq!(workers.map_contained(&[2, 3, 4, 6], 1, halved), [1, 2, 3]);
        assert_eq!(workers.spawn(move || halved(&8)).wait(), Ok(4));
    }
}

//! Face-connected components of a whole model on one thread, with nothing cached. The peer runs
//! in Python on a dense array and times itself, in the faster of its two modes.

use std::io::Write;
use std::process::{Command, Stdio};

use sunder_core::voxels::{Chunk, Components, Grid};

use crate::models::samples;
use crate::report::{Row, best_ms, print_means};

const PEER: &str = "
import sys, timeit, cc3d, numpy
cells = numpy.frombuffer(sys.stdin.buffer.read(), numpy.uint8).reshape([int(n) for n in sys.argv[1:]], order='F')
runs = [lambda image=image, binary=binary: cc3d.connected_components(image, connectivity=6, binary_image=binary, return_N=True)
        for image, binary in [(cells.copy('F'), False), (cells.astype(bool), True)]]
print(min(min(timeit.repeat(run, number=1, repeat=30)) for run in runs) * 1e3, runs[0]()[1])
";

fn time_peer(python: &std::ffi::OsStr, grid: &Grid) -> (f64, usize) {
    let bounds = grid.bounds();
    let cells: Vec<u8> = bounds.cells().map(|cell| grid.get(cell).min(1)).collect();
    let mut peer = Command::new(python)
        .args(["-c", PEER])
        .args(bounds.size().to_array().map(|side| side.to_string()))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("SUNDER_PYTHON names a Python");
    peer.stdin.take().expect("a pipe").write_all(&cells).expect("the peer reads its input");
    let output = String::from_utf8(peer.wait_with_output().expect("the peer ends").stdout).expect("text");
    let (ms, count) = output.trim().split_once(' ').expect("a time and a count");
    (ms.parse().expect("a time"), count.parse().expect("a count"))
}

pub fn run() {
    let python = std::env::var_os("SUNDER_PYTHON").unwrap_or_else(|| "python3".into());
    let mut speedups = Vec::new();
    for sample in samples() {
        let uncached = || -> Grid {
            sample
                .grid
                .chunks()
                .map(|(key, chunk)| (key, Chunk::new(*chunk.mask(), chunk.colors().clone())))
                .collect()
        };
        let own_ms = best_ms(uncached, |grid| Components::of(grid));
        let (peer_ms, count) = time_peer(&python, &sample.grid);
        assert_eq!(
            Components::of(&sample.grid).count(),
            count,
            "both must find the same parts in {}",
            sample.name
        );
        Row::new("components", sample.name)
            .race(own_ms, "connected-components-3d", peer_ms)
            .figure("parts", count as f64, "")
            .at_least("speedup", 2.0)
            .print();
        speedups.push((sample.is_generated, peer_ms / own_ms));
    }
    print_means("components", &speedups, 10.0);
}

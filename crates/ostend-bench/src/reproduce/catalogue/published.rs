//! The figures of Wüst et al. (2024) for RelKP and CURI's splits.

use super::DataSet;

/// Where a figure is a pair, the first is from annotations and the second from images.
pub(super) struct Published {
    pub acc_all: [f64; 2],
    pub acc_solved: [f64; 2],
    pub baseline: [f64; 2],
    /// CURI-B on images, by pooling.
    pub poolings: [f64; 4],
    solved: [u32; 2],
    tasks: u32,
}

type Line = ([f64; 2], [f64; 2], [f64; 2], [f64; 4], [u32; 2], u32);

const RELKP: Line = ([91.0, 90.1], [94.0, 92.9], [91.4, 59.7], [50.9, 59.7, 57.5, 52.8], [94, 93], 100);
/// In the order of `Split::ALL`.
const CURI: [Line; 9] = [
    ([74.2, 71.5], [83.3, 81.8], [73.7, 66.7], [58.0, 65.6, 66.7, 62.2], [6075, 5777], 8389),
    ([80.5, 78.9], [91.1, 91.1], [75.7, 67.9], [56.6, 63.9, 67.9, 66.6], [1909, 1814], 2565),
    ([58.3, 55.5], [69.2, 65.7], [70.6, 62.2], [54.5, 60.2, 58.9, 62.2], [23, 16], 47),
    ([78.7, 78.3], [89.7, 88.2], [77.0, 72.6], [61.9, 67.8, 72.6, 70.2], [543, 558], 750),
    ([87.5, 87.4], [92.6, 92.1], [78.2, 67.9], [53.0, 66.2, 67.9, 63.7], [249, 251], 283),
    ([80.6, 79.0], [87.6, 87.1], [78.4, 69.9], [58.4, 65.2, 61.2, 69.9], [2111, 2026], 2590),
    ([77.2, 74.8], [87.2, 86.5], [74.1, 67.6], [59.2, 65.2, 67.6, 65.4], [1756, 1634], 2402),
    ([78.8, 74.4], [88.3, 87.1], [72.6, 66.4], [59.3, 57.2, 66.4, 63.5], [1120, 985], 1484),
    ([74.2, 72.4], [78.4, 77.4], [75.1, 65.2], [57.9, 64.0, 65.2, 62.3], [7092, 6821], 8363),
];

impl Published {
    /// The figures of one of CURI's splits, or else of RelKP.
    pub fn of(data: DataSet) -> Self {
        let (acc_all, acc_solved, baseline, poolings, solved, tasks) =
            if let DataSet::Curi(split) = data { CURI[split as usize] } else { RELKP };
        Self { acc_all, acc_solved, baseline, poolings, solved, tasks }
    }

    /// The share of tasks solved, from 0 to 100.
    pub fn solved(&self) -> [f64; 2] {
        self.solved.map(|solved| 100.0 * f64::from(solved) / f64::from(self.tasks))
    }
}

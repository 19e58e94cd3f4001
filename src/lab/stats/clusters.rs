//! The mean of values that come in clusters, such as the positions of games. Only the clusters are independent.

use super::{Measure, student_95};

#[derive(Clone, Debug, Default)]
pub struct ClusteredMean {
    /// Each cluster's sum, and its number of values.
    clusters: Vec<(f64, u32)>,
}

impl ClusteredMean {
    pub fn add(&mut self, values: impl Iterator<Item = f64>) {
        let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
        if count > 0 {
            self.clusters.push((sum, count));
        }
    }

    pub fn clusters(&self) -> usize {
        self.clusters.len()
    }

    pub fn values(&self) -> u64 {
        self.clusters.iter().map(|&(_, count)| u64::from(count)).sum()
    }

    /// `None` with too few clusters to show a spread.
    pub fn measure(&self) -> Option<Measure> {
        let clusters = self.clusters() as f64;
        let values = self.values() as f64;
        let mean = self.clusters.iter().map(|&(sum, _)| sum).sum::<f64>() / values;
        let squares: f64 = self.clusters.iter().map(|&(sum, count)| (sum - mean * f64::from(count)).powi(2)).sum();
        let deviation = (squares * clusters / (clusters - 1.0)).sqrt() / values;
        (clusters > 1.0).then(|| Measure { value: mean, error: student_95(clusters - 1.0) * deviation })
    }
}

#[test]
fn repeating_the_values_of_each_cluster_does_not_narrow_the_interval() {
    let measure = |repeats| {
        let mut mean = ClusteredMean::default();
        for value in [1.0, 2.0, 6.0] {
            mean.add(std::iter::repeat_n(value, repeats));
        }
        mean.measure().unwrap()
    };
    for Measure { value, error } in [measure(1), measure(50)] {
        // Student's interval for three values whose variance is 7.
        assert!(value == 3.0 && (error - 4.303 * (7.0f64 / 3.0).sqrt()).abs() < 1e-9, "{value} ± {error}");
    }
    assert_eq!(ClusteredMean::default().measure(), None);
}

//! Symmetric matrices, as slices of rows.

pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest), mut lanes) = (left.as_chunks::<4>(), right.as_chunks::<4>(), [0.0; 4]);
    for (left, right) in left.iter().zip(right) {
        (0..4).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(a, b)| a * b)).sum()
}

pub(super) fn times(matrix: &[f64], vector: &[f64]) -> Vec<f64> {
    matrix.chunks(vector.len()).map(|row| dot(row, vector)).collect()
}

/// The inverse and the log of the determinant, by Cholesky's method; `None` unless it is positive definite.
pub(super) fn inverse(matrix: &[f64], size: usize) -> Option<(Vec<f64>, f64)> {
    let mut factor = vec![0.0; size * size];
    for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let rest =
            matrix[row * size + column] - dot(&factor[row * size..][..column], &factor[column * size..][..column]);
        factor[row * size + column] = if row == column {
            Some(rest).filter(|it| *it > 1e-9)?.sqrt()
        } else {
            rest / factor[column * size + column]
        };
    }
    // Its rows are the columns of the factor's inverse.
    let mut solved = vec![0.0; size * size];
    for (first, own) in solved.chunks_mut(size).enumerate() {
        for at in first..size {
            let known = dot(&factor[at * size..][first..at], &own[first..at]);
            own[at] = (f64::from(at == first) - known) / factor[at * size + at];
        }
    }
    let mut inverse = vec![0.0; size * size];
    for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let entry = dot(&solved[row * size..][row..size], &solved[column * size..][row..size]);
        (inverse[row * size + column], inverse[column * size + row]) = (entry, entry);
    }
    Some((inverse, (0..size).map(|at| 2.0 * factor[at * size + at].ln()).sum()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_undoes_the_matrix() {
        let matrix = [4.0, 2.0, 1.0, 2.0, 5.0, 3.0, 1.0, 3.0, 6.0];
        let (inverted, log_determinant) = inverse(&matrix, 3).unwrap();
        let back = times(&inverted, &times(&matrix, &[1.0, -2.0, 3.0]));
        assert!(back.iter().zip([1.0, -2.0, 3.0]).all(|(got, exact)| (got - exact).abs() < 1e-12));
        assert!((log_determinant - 67f64.ln()).abs() < 1e-12);
        assert_eq!(inverse(&[1.0, 2.0, 2.0, 1.0], 2), None);
    }
}

//! The measurements and the model, for people.

use roadseal_lab::batch::Row;
use roadseal_lab::batch::model::{CAPACITY_RATES, Prediction};

pub fn measured(curve: &str, rows: &[Row]) -> String {
    let backend = rows.first().map_or("", |row| row.backend);
    let mut text = format!("{curve} on the {backend} back end, in µs for each signature\n\n");
    text += "batch  signers  faults    single   batched   gain  sequential  closing";
    if rows.iter().any(|row| row.libsecp256k1_us.is_some()) {
        text += "  libsecp256k1   gain";
    }
    for row in rows {
        text += &format!(
            "\n{:5}  {:7}  {:>6}  {:8.2}  {:8.2}  {:4.2}×  {:10.2}  {:7.2}",
            row.batch,
            row.signers,
            percent(share(row)),
            row.single_us,
            row.batch_us,
            row.single_us / row.batch_us,
            row.sequential_us,
            row.closing_us,
        );
        if let Some(peer) = row.libsecp256k1_us {
            text += &format!("  {peer:12.2} {:5.2}×", peer / row.batch_us);
        }
    }
    text += "\n";

    let all = rows.chunk_by(|a, b| (a.batch, a.signers) == (b.batch, b.signers));
    for (i, series) in all.filter(|series| series.len() > 1).enumerate() {
        let (first, last) = (&series[0], &series[series.len() - 1]);
        let rate = match first.break_even {
            Some(rate) => percent(rate),
            None if first.batch_us > first.single_us => {
                format!("slower even at {}", percent(share(first)))
            }
            None => format!("above {}", percent(share(last))),
        };
        let (gap, plural) = (
            if i == 0 { "\n" } else { "" },
            if first.signers == 1 { "" } else { "s" },
        );
        let (batch, signers) = (first.batch, first.signers);
        text +=
            &format!("{gap}Break-even fault rate, {batch} from {signers} signer{plural}: {rate}\n");
    }
    text
}

pub fn model(predictions: &[Prediction]) -> String {
    let mut text = String::from(
        "The counting model of Naskar et al., at their unit costs. Only 128 bits or more are safe.\n\n",
    );
    let rates = CAPACITY_RATES
        .map(|rate| format!("{:5.0}%", 100.0 * rate))
        .concat();
    text += &format!(
        "{:41}{:>21}{:>36}\n",
        "", "break-even at 199", "verified in 300 ms, by fault rate"
    );
    text += &format!("{:34}   gain  worst   mean   best{rates}\n", "");
    for prediction in predictions {
        text += &format!(
            "{:34} {:5.2}×{:>7}{:>7}{:>7}{}\n",
            prediction.model,
            prediction.gain,
            percent(prediction.break_even_worst),
            percent(prediction.break_even_mean),
            percent(prediction.break_even_best),
            prediction
                .capacity
                .map(|count| format!("{count:6}"))
                .concat(),
        );
    }
    text
}

fn share(row: &Row) -> f64 {
    row.faults as f64 / row.batch as f64
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

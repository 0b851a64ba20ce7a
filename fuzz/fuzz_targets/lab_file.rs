//! The lab's files: a SUMO trace, a cost file and saved measurements. What is read can go into a model.

#![no_main]

use roadseal::generate::{Trace, Vantage};
use roadseal_lab::Cost;
use roadseal_lab::braking::Road;
use roadseal_lab::channel::{Channel, Queue, Traffic};
use roadseal_lab::results::Results;
use roadseal_lab::supplied::CostFile;

fn run(results: &Results) {
    let mut channel = Channel::new(2);
    (channel.seconds, channel.stay_s) = (0.5, Some(0.3));
    for measured in &results.schemes {
        Road::default().outcome(&measured.into()).unwrap();
        channel.simulate(&measured.into()).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for receiver in [Vantage::Busiest, Vantage::Vehicle("east.0".into())] {
        let Ok(trace) = Trace::read(data, 300.0, &receiver) else {
            break;
        };
        let mut channel = Channel::new(trace.places().len() as u32);
        channel.seconds = 5.0;
        channel.queue = Queue::OnDemand {
            share: 1.0,
            within_m: 50.0,
        };
        let outcome = channel.simulate_on(&Traffic::Trace(trace), &Cost::given(1.0));
        assert!(outcome.unwrap().sent > 0);
    }
    if let Ok(file) = CostFile::parse(&String::from_utf8_lossy(data), "cost.toml".as_ref()) {
        let mut results = Results::here();
        if file.add_to(&mut results).is_ok() {
            run(&Results::load(results.to_json().as_bytes()).unwrap());
        }
    }
    if let Ok(results) = Results::load(data) {
        run(&results);
    }
});

// Trait objects, closures, unwinding, atomics, wide integers and the standard collections.
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex};

fn describe(word: &str) -> Box<dyn Display> {
    match word.parse::<u128>() {
        Ok(number) => Box::new(number.wrapping_mul(number)),
        Err(_) if word.len() > 2 => Box::new(word.to_uppercase()),
        Err(_) => Box::new((word.len() as f64).sqrt()),
    }
}

fn main() {
    let counts = Arc::new(Mutex::new(BTreeMap::new()));
    let shared = Arc::clone(&counts);
    let counter = std::thread::spawn(move || {
        for word in "to be or not to be 18446744073709551615".split(' ') {
            *shared.lock().unwrap().entry(word).or_insert(0u32) += 1;
        }
    });
    counter.join().unwrap();
    for (word, count) in counts.lock().unwrap().iter() {
        println!("{} {count}", describe(word));
    }
    std::panic::set_hook(Box::new(|info| println!("panic at line {}", info.location().unwrap().line())));
    let unwound = std::panic::catch_unwind(|| {
        let held = counts.lock().unwrap();
        panic!("only {} words", held.len());
    });
    println!("{:?} {}", unwound.unwrap_err().downcast_ref::<String>(), counts.is_poisoned());
}

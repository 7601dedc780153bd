//! Our side of `bench/aiml_peer.py`: loads a folder of AIML, and answers the lines of a file.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use parlour::{Bundle, Chatbot};

const ROUNDS: usize = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let [folder, inputs] = &env::args().skip(1).filter(|own| !own.starts_with("--")).collect::<Vec<_>>()[..] else {
        println!("bench/aiml_peer.py runs this beside python-aiml");
        return Ok(());
    };
    let (inputs, start, mut files) = (fs::read_to_string(inputs)?, Instant::now(), Bundle::new());
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files = files.with(path.to_string_lossy(), fs::read(&path)?);
    }
    let mut bot = Chatbot::load(&files);
    let (load, start) = (start.elapsed().as_secs_f64(), Instant::now());
    for line in (0..ROUNDS).flat_map(|_| inputs.lines()) {
        bot.restart();
        std::hint::black_box(bot.reply(line));
    }
    let reply = start.elapsed().as_secs_f64() / (ROUNDS * inputs.lines().count()) as f64;
    // The peak of memory then covers a thousand speakers, each with a conversation of their own.
    let mut crowd = vec![bot; 1000];
    crowd.iter_mut().zip(inputs.lines().cycle()).for_each(|(own, line)| drop(own.reply(line)));
    println!("{}", serde_json::json!({"load": load, "reply": reply, "categories": crowd[0].categories()}));
    Ok(())
}
